// Finds the tool calls in messages, API requests and responses, however a log has wrapped them.

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "flow/import/formats.h"
#include "flow/import/json_call.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

bool IsAnyOf(absl::string_view word, std::initializer_list<absl::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

// Logs often keep a body, and tools a result, as JSON inside a string.
Json EmbeddedJson(absl::string_view text) {
  return absl::StartsWith(text, "{") ? Json::Parse(text).value_or(Json()) : Json();
}

class ConversationWalker {
 public:
  Conversation Finish() && { return std::move(builder_).Finish(); }

  // Visits what is the assistant's, or is not yet known to be anyone's.
  void Visit(const Located& node, bool is_assistant = false) {
    const Json& json = node.json;
    if (json.is_string()) builder_.AssistantText(json.view(), node.place);
    for (const Located& item : node.items()) Visit(item, is_assistant);
    if (!json.value().is_object()) return;

    const std::string role = absl::AsciiStrToLower(json["role"].view());
    if (IsAnyOf(role, {"system", "developer"})) {
      VisitPrompt(json);
    } else if (IsAnyOf(role, {"user", "human", "tool", "function"}) || IsResult(json) ||
               json["type"].view() == "user_input") {
      VisitUser(json);
    } else if (std::optional<Call> call = CallIn(node)) {
      builder_.AssistantCall(*std::move(call));
    } else if (json["thought"].boolean() || IsAnyOf(json["type"].view(), {"thinking", "reasoning", "thought"})) {
      VisitThought(json);
    } else {
      VisitMembers(node, is_assistant || !role.empty() || IsAnyOf(json["type"].view(), {"text", "output_text"}));
    }
  }

 private:
  static bool IsResult(const Json& json) {
    return IsAnyOf(json["type"].view(),
                   {"tool_result", "tool-result", "computer_call_output", "function_call_output", "function_result"}) ||
           json["tool_call_id"].exists() ||
           FirstOf(json, {"function_response", "functionResponse", "toolResult"}).exists();
  }

  void VisitMembers(const Located& node, bool is_assistant) {
    // Whatever the order of the members, a request comes before its response, and words before calls.
    std::vector<std::pair<std::string, Json>> members = node.json.members();
    std::ranges::stable_partition(members, [](const auto& member) {
      return member.first != "tool_calls" && !absl::StartsWith(absl::AsciiStrToLower(member.first), "response");
    });
    for (const auto& [key, value] : members) {
      if (IsAnyOf(key, {"tools", "system", "instructions", "system_instruction", "systemInstruction", "prompt"})) {
        VisitPrompt(value);
      } else if (IsAnyOf(key, {"messages", "contents", "input"})) {
        builder_.BeginHistory();
        value.is_string() ? VisitUser(value) : Visit(node[key]);
        builder_.EndHistory();
      } else if (!value.is_string()) {
        Visit(node[key], is_assistant);
      } else if (is_assistant && IsAnyOf(key, {"content", "text"})) {
        Visit(node[key]);
      } else if (is_assistant && IsAnyOf(key, {"reasoning", "reasoning_content"})) {
        builder_.AssistantWords(value.view());
      } else if (!is_assistant && depth_ == 0) {
        ++depth_;
        Visit({EmbeddedJson(value.view()), node[key].place});
        --depth_;
      }
    }
  }

  void VisitThought(const Json& thought) {
    builder_.AssistantWords(FirstOf(thought, {"thinking", "text"}).view());
    for (const Json& part : thought["summary"].items()) builder_.AssistantWords(part["text"].view());
  }

  void VisitPrompt(const Json& json) {
    builder_.Prompt(json.view());
    const absl::StatusOr<v1::Size> screen =
        make::SizeOf(FirstOf(json, {"display_width_px", "display_width"}).number(),
                     FirstOf(json, {"display_height_px", "display_height"}).number());
    if (screen.ok()) builder_.conversation().screen = *screen;
    for (const Json& item : json.items()) VisitPrompt(item);
    for (const auto& [key, value] : json.members()) VisitPrompt(value);
  }

  void VisitUser(const Json& json, absl::string_view key = "text") {
    if (json["type"].view() == "browser_state") return builder_.UserTabs(json["tabs"]);
    if (IsResult(json))
      builder_.BeginResult(FirstOf(json, {"tool_use_id", "call_id", "tool_call_id", "toolCallId"}).view());
    for (const Json& item : json.items()) VisitUser(item, key);
    for (const auto& [name, value] : json.members()) VisitUser(value, name);

    const absl::string_view text = json.view();
    if (text.empty()) return;
    if (absl::StartsWith(text, "data:image/") || IsAnyOf(key, {"data", "bytes", "image", "screenshot"})) {
      builder_.UserPicture(text);
    } else if (IsAnyOf(key, {"url", "current_url", "currentUrl"})) {
      builder_.UserUrl(text);
    } else if (const Json embedded = EmbeddedJson(text); embedded["screenshot"].exists() || embedded["url"].exists()) {
      builder_.UserPicture(embedded["screenshot"].view());
      builder_.UserUrl(FirstOf(embedded, {"url", "currentUrl"}).view());
    } else if (IsAnyOf(key, {"text", "content", "output"})) {
      builder_.UserText(text);
    }
  }

  ConversationBuilder builder_;
  // How many strings the walk is inside.
  int depth_ = 0;
};

}  // namespace

Conversation ReadJsonConversation(const std::vector<Located>& documents) {
  ConversationWalker walker;
  for (const Located& document : documents) walker.Visit(document);
  return std::move(walker).Finish();
}

}  // namespace retake::import
