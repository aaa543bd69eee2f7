#include "service/mcp/browser_tool.h"

#include <algorithm>

#include <absl/strings/escaping.h>
#include <absl/strings/str_join.h>
#include <absl/strings/substitute.h>

#include "harness/actions/browser_action.h"
#include "harness/actions/table.h"
#include "harness/actions/validate.h"

namespace retake::mcp {
namespace {

constexpr char kDescription[] =
    R"(Use a web browser, one action at a time. Every action but close answers with a screenshot, the current URL and the new console logs. The page has settled by then, so there is no need to wait.

Rules:
- Start with launch, and end with close. Use navigate for another URL, and reload to see a page again after you have changed its code.
- The viewport is $0x$1 pixels. A coordinate is "x,y" from its top left corner, and must be inside it.
- Aim at the centre of an element, as the latest screenshot shows it. Scroll to what is out of sight.
- To fill in a field, click it and then type.
- Read the logs: [Page Error] and [error] lines are the page's faults, and [Error] means that the action itself failed.)";

JsonObject StringProperty(const char* description) { return {{"type", "string"}, {"description", description}}; }

JsonObject TextContent(const std::string& text) { return {{"type", "text"}, {"text", text}}; }

// What a model cannot tell from an argument's name and type.
absl::string_view HelpForArgument(absl::string_view word) {
  constexpr std::pair<absl::string_view, absl::string_view> kHelp[] = {
      {"url", "The page, such as http://localhost:3000."},
      {"coordinate", "\"x,y\", such as \"450,300\"."},
      {"selector", "CSS or XPath. It may replace the coordinate of an element."},
      {"to", "\"x,y\"."},
      {"size", "Such as 1280x720."},
      {"button", "left, middle or right."},
      {"count", "2 for a double click."},
      {"modifiers", "Keys to hold, such as Control+Shift."},
      {"secret", "Keeps the text out of the recording. What goes into a password field is kept out anyway."}};
  const auto* found = std::ranges::find(kHelp, word, &std::pair<absl::string_view, absl::string_view>::first);
  return found == std::end(kHelp) ? "" : found->second;
}

const char* SchemaType(const google::protobuf::FieldDescriptor& field) {
  using Field = google::protobuf::FieldDescriptor;
  if (field.type() == Field::TYPE_BOOL) return "boolean";
  return field.type() == Field::TYPE_UINT32 ? "integer" : field.type() == Field::TYPE_DOUBLE ? "number" : "string";
}

// The schema of `action`, and of every argument that some action takes.
JsonObject ActionProperties() {
  JsonObject properties{{"action", nullptr}};
  JsonArray names;
  std::vector<std::string> lines;
  for (const google::protobuf::FieldDescriptor* kind : ToolActions()) {
    const ActionSpelling& spelling = RowOf(*kind).spelling;
    std::vector<std::string> words;
    for (const auto& [word, field] : spelling.tool_arguments) {
      words.push_back(absl::StrCat(word, words.size() < spelling.needed_arguments ? "" : "?"));
      JsonObject& property = properties[word].emplace_object();
      property["type"] = SchemaType(*kind->message_type()->FindFieldByName(field));
      if (const absl::string_view help = HelpForArgument(word); !help.empty())
        property["description"] = std::string(help);
    }
    names.emplace_back(kind->name());
    lines.push_back(absl::StrCat(kind->name(), "(", absl::StrJoin(words, ", "), "): ", spelling.help));
  }
  properties["force"] = JsonObject{{"type", "boolean"},
                                   {"description", "Acts on a selector's element though it is covered or disabled."}};
  properties["action"] =
      JsonObject{{"type", "string"}, {"description", absl::StrJoin(lines, "\n")}, {"enum", std::move(names)}};
  return properties;
}

absl::Status TypeNamedSecret(const Json& arguments, const std::map<std::string, std::string>& secrets,
                             v1::Action& action) {
  if (arguments["action"].view() != "type" || !arguments["text"].view().empty()) {
    return absl::InvalidArgumentError("secret_name goes with the action type, and in place of text");
  }
  const auto found = secrets.find(arguments["secret_name"].text());
  if (found == secrets.end()) {
    const auto name = [](std::string* out, const auto& secret) { out->append(secret.first); };
    return absl::InvalidArgumentError(secrets.empty()
                                          ? "this server was given no secrets"
                                          : "secret_name must be one of " + absl::StrJoin(secrets, ", ", name));
  }
  action.mutable_type()->set_text(found->second);
  action.mutable_type()->set_secret(true);
  return absl::OkStatus();
}

}  // namespace

BrowserTool::BrowserTool(Registry& registry, Options options)
    : options_(std::move(options)), conversation_(registry, [] { return false; }) {}

JsonObject BrowserTool::Definition(const Options& options) {
  const v1::Size& viewport = options.settings.viewport();
  const bool sized = options.settings.has_viewport();
  JsonObject properties = ActionProperties();
  if (!options.secrets.empty()) {
    JsonObject name =
        StringProperty("For type, in place of text: types the secret of this name, which you cannot see.");
    JsonArray& names = name["enum"].emplace_array();
    for (const auto& [known, value] : options.secrets) names.emplace_back(known);
    properties["secret_name"] = std::move(name);
  }
  return {
      {"name", kBrowserTool},
      {"description", absl::Substitute(kDescription, sized ? viewport.width() : kDefaultViewportWidth,
                                       sized ? viewport.height() : kDefaultViewportHeight)},
      {"inputSchema", JsonObject{{"type", "object"}, {"properties", properties}, {"required", JsonArray{"action"}}}}};
}

JsonObject BrowserTool::Call(const Json& arguments) {
  v1::ActRequest request;
  request.mutable_tool_call()->set_input(arguments.exists() ? SerializeJson(arguments.value()) : "{}");
  *request.mutable_tool_call()->mutable_settings() = options_.settings;
  *request.mutable_picture() = options_.picture;
  absl::StatusOr<v1::Step> step = v1::Step();
  if (!arguments["secret_name"].view().empty()) {
    const absl::Status named = TypeNamedSecret(arguments, options_.secrets, *request.mutable_action());
    if (!named.ok()) step = named;
  }
  if (step.ok()) step = conversation_.Act(request, /*reopen=*/true);

  JsonArray content;
  if (!step.ok()) {
    content.emplace_back(TextContent("[Error] " + std::string(step.status().message())));
  } else {
    content.emplace_back(TextContent(step->index() == 0 ? "No browser is open." : step->text()));
    const v1::Screenshot& screenshot = step->screenshot();
    if (!screenshot.data().empty()) {
      content.emplace_back(JsonObject{
          {"type", "image"}, {"mimeType", screenshot.mime_type()}, {"data", absl::Base64Escape(screenshot.data())}});
    } else if (step->has_screenshot()) {
      content.emplace_back(TextContent("The screenshot is too large to send. Launch again with a smaller viewport."));
    }
  }
  return {{"content", std::move(content)}, {"isError", !step.ok() || step->has_error()}};
}

}  // namespace retake::mcp
