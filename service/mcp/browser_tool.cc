#include "service/mcp/browser_tool.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include "harness/actions/browser_action_syntax.h"
#include "service/mcp/browser_schema.h"
#include "service/mcp/upload_paths.h"

namespace retake::mcp {
namespace {

constexpr size_t kMaxSeenQuestions = 10;
// The tool's first arguments, which models have learnt to send with any action.
constexpr absl::string_view kHabitualArguments[] = {"url", "coordinate", "text", "size"};
// These are not the action's.
constexpr const char* kReplyArguments[] = {"dialog", "prompt_text", "screenshot", "secret_name"};

}  // namespace

BrowserTool::BrowserTool(Registry& registry, const ToolOptions& options)
    : options_(options), definition_(BrowserToolDefinition(options)), conversation_(registry, [] { return false; }) {}

absl::StatusOr<v1::Action> BrowserTool::ReadAction(const Json& arguments, std::string& notes) const {
  JsonObject known = definition_.at("inputSchema").at("properties").as_object();
  // The first has a better error of its own, and the others are another spelling of `size`.
  for (const char* name : {"secret_name", "width", "height"}) known[name] = nullptr;
  RETURN_IF_ERROR(CheckKnownArguments(arguments, known));
  ASSIGN_OR_RETURN(BrowserActionArguments texts,
                   arguments["action"].exists() ? ArgumentsFromJson(arguments) : BrowserActionArguments());
  for (const char* name : kReplyArguments) texts.erase(name);
  if (!arguments["files"].items().empty()) {
    ASSIGN_OR_RETURN(const JsonArray files, LoadUploadPaths(arguments["files"], options_.upload_folders));
    texts["files"] = SerializeJson(files);
  }
  if (!IsBlank(arguments["secret_name"])) {
    if ((texts["action"] != "type" && texts["action"] != "fill") || !IsBlank(arguments["text"]))
      return absl::InvalidArgumentError("secret_name goes with the action type or fill, and in place of text");
    ASSIGN_OR_RETURN(texts["text"], SecretNamed(options_, arguments["secret_name"].text()));
    texts["secret"] = "true";
  }

  std::vector<std::string> unused;
  ASSIGN_OR_RETURN(v1::Action action, BrowserActionFrom(texts, conversation_.viewport(), &unused));
  for (const std::string& name : unused) {
    if (IsBlank(arguments[name])) continue;
    const std::string words = absl::StrCat("this ", texts["action"], " has no use for the argument ", name);
    if (std::ranges::count(kHabitualArguments, name) == 0)
      return absl::InvalidArgumentError(words +
                                        (action.has_type() ? "; to enter a text into an element, use fill" : ""));
    absl::StrAppend(&notes, "[Note] ", words, "\n");
  }
  ASSIGN_OR_RETURN(*action.mutable_dialogs(), ReadDialogPolicy(arguments));
  if (action.has_launch()) {
    v1::Settings settings = options_.settings;
    settings.MergeFrom(action.launch().settings());
    // On the real clock a dialog may open between two steps.
    settings.mutable_dialogs()->set_only_listed(true);
    *action.mutable_launch()->mutable_settings() = std::move(settings);
  }
  return action;
}

absl::StatusOr<v1::DialogPolicy> BrowserTool::ReadDialogPolicy(const Json& arguments) const {
  const absl::string_view answer = arguments["dialog"].view();
  const bool accepts_any = answer == "accept_any";
  if (!IsBlank(arguments["dialog"]) && answer != "accept" && answer != "dismiss" && !accepts_any)
    return absl::InvalidArgumentError("dialog is accept or dismiss");
  if (accepts_any && !may_accept_any_)
    return absl::InvalidArgumentError("accept_any is for a dialog whose message changes: try dialog: accept first");
  v1::DialogPolicy policy;
  policy.set_dismiss(answer == "dismiss");
  policy.set_only_listed(!policy.dismiss() && !accepts_any);
  if (!IsBlank(arguments["prompt_text"])) {
    if (!arguments["prompt_text"].is_string() || policy.dismiss())
      return absl::InvalidArgumentError("prompt_text is a string, and goes with dialog: accept");
    policy.set_prompt_text(arguments["prompt_text"].text());
  }
  if (!accepts_any && (answer == "accept" || policy.has_prompt_text()))
    policy.mutable_questions()->Assign(seen_questions_.begin(), seen_questions_.end());
  return policy;
}

JsonObject BrowserTool::Call(const Json& arguments) {
  std::string notes;
  absl::StatusOr<v1::Action> action = ReadAction(arguments, notes);
  if (!action.ok()) return ToolError(action.status());
  const Json wanted = arguments["screenshot"];
  if (wanted.exists() && !wanted.value().is_bool())
    return ToolError(absl::InvalidArgumentError("screenshot is true or false"));
  const bool with_picture = action->has_screenshot() || (wanted.exists() ? wanted.boolean() : options_.screenshots);
  return Run(*std::move(action), with_picture, notes);
}

JsonObject BrowserTool::Adopt(const std::string& session_id, const std::string& preface) {
  conversation_.End("another session was taken over");
  if (const absl::Status joined = conversation_.Join(session_id); !joined.ok()) return ToolError(joined);
  v1::Action look;
  look.mutable_screenshot();
  look.mutable_dialogs()->set_only_listed(true);
  look.set_with_outline(v1::OUTLINE_MODE_VIEW);
  return Run(std::move(look), options_.screenshots, preface);
}

JsonObject BrowserTool::Run(v1::Action action, bool with_picture, const std::string& preface) {
  if (action.with_outline() == v1::OUTLINE_MODE_UNSPECIFIED) action.set_with_outline(v1::OUTLINE_MODE_CHANGES);
  v1::ActRequest request;
  *request.mutable_action() = std::move(action);
  *request.mutable_picture() = options_.picture;
  request.mutable_picture()->set_omit_data(!with_picture);
  const std::string earlier_session = session_id();
  const absl::StatusOr<v1::Step> step = conversation_.Act(request, /*reopen=*/true);
  if (!step.ok()) return ToolError(step.status());
  if (step->index() == 0) return ToolResult(JsonArray(1, TextContent("No browser is open.")));

  const std::string recording = session_id() == earlier_session ? "" : absl::StrCat("Recording: ", session_id(), "\n");
  JsonArray content(1, TextContent(absl::StrCat(preface, recording, step->text(), NoteQuestions(*step))));
  const v1::Screenshot& screenshot = step->screenshot();
  if (!screenshot.data().empty()) {
    content.emplace_back(JsonObject{
        {"type", "image"}, {"mimeType", screenshot.mime_type()}, {"data", absl::Base64Escape(screenshot.data())}});
  } else if (with_picture && step->has_screenshot()) {
    content.emplace_back(TextContent("The screenshot is too large to send. Launch again with a smaller viewport."));
  }
  return ToolResult(std::move(content), step->has_error());
}

std::string BrowserTool::NoteQuestions(const v1::Step& step) {
  bool was_held_back = false;
  for (const v1::Event& event : step.events()) {
    if (!event.has_question()) continue;
    was_held_back = was_held_back || (event.dismissed() && !step.action().dialogs().dismiss());
    may_accept_any_ = was_held_back && step.action().dialogs().questions_size() > 0;
    std::erase(seen_questions_, event.question());
    seen_questions_.push_back(event.question());
    if (seen_questions_.size() > kMaxSeenQuestions) seen_questions_.pop_front();
  }
  if (!was_held_back) return "";
  if (may_accept_any_) {
    return "The dialog was dismissed, since its message is new to you. To accept it, repeat the action with "
           "dialog: \"accept\". If the message changes each time, use dialog: \"accept_any\".\n";
  }
  return "The dialog was dismissed, so that you can read it first. To accept it, repeat the action with "
         "dialog: \"accept\", and for a prompt with prompt_text.\n";
}

}  // namespace retake::mcp
