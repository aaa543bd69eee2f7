#include "flow/import/json_call.h"

#include <absl/strings/match.h>

namespace retake::import {
namespace {

// The tool that bare arguments are for.
Tool ToolOfArguments(const Json& arguments) {
  const absl::string_view action = arguments["action"].view();
  for (const char* shared :
       {"launch", "click", "hover", "type", "press", "scroll_down", "scroll_up", "resize", "screenshot", "close"}) {
    if (absl::EqualsIgnoreCase(action, shared)) return Tool::kBrowserAction;
  }
  for (const char* own : {"key", "scroll", "wait", "zoom", "hold_key", "cursor_position"}) {
    if (action == own) return Tool::kAnthropic;
  }
  return absl::StrContains(action, "_click") || absl::StrContains(action, "mouse_") ? Tool::kAnthropic
                                                                                    : Tool::kBrowserAction;
}

bool IsOpenAiAction(const Json& json) {
  const absl::string_view type = json["type"].view();
  return (!type.empty() && json["x"].exists() && json["y"].exists()) || (type == "type" && json["text"].exists()) ||
         (type == "keypress" && json["keys"].exists()) || (type == "drag" && json["path"].exists()) ||
         ((type == "wait" || type == "screenshot") && json.members().size() == 1);
}

// Reads {name, input}, {name, args} or {name, arguments}.
Call NamedCall(const Json& json, bool is_gemini) {
  Call call{.name = FirstOf(json, {"name", "toolName"}).text(),
            .arguments = FirstOf(json, {"input", "args", "arguments"})};
  if (call.arguments.is_string()) {
    const absl::StatusOr<Json> parsed = Json::Parse(call.arguments.view().empty() ? "{}" : call.arguments.view());
    call.fault = std::string(parsed.status().message());
    call.arguments = parsed.value_or(Json());
    is_gemini = false;
  }
  if (const absl::string_view toolset = json["toolset_name"].view(); toolset == "computer" || toolset == "browser") {
    call.tool = toolset == "computer" ? Tool::kAnthropic : Tool::kAnthropicBrowser;
    call.in_toolset = true;
  } else if (absl::EndsWith(call.name, "browser_action")) {
    call.tool = Tool::kBrowserAction;
  } else if (absl::EndsWith(call.name, "computer")) {
    call.tool = Tool::kAnthropic;
  } else if (is_gemini) {
    call.tool = Tool::kGemini;
  }
  return call;
}

std::optional<Call> UnplacedCall(const Json& json) {
  const absl::string_view type = json["type"].view();
  if (type == "computer_call" || IsOpenAiAction(json)) {
    return Call{.tool = Tool::kOpenAi,
                .arguments = type == "computer_call" ? FirstOf(json, {"actions", "action"}) : json};
  }
  if (type == "tool_use" || type == "tool-call") return NamedCall(json, /*is_gemini=*/false);
  if (type == "function_call") return NamedCall(json, /*is_gemini=*/true);
  // An assistant's message may have words beside these, so they are left until the walk reaches them.
  if (!json["role"].exists()) {
    if (const Json call = FirstOf(json, {"function_call", "functionCall"}); call["name"].exists()) {
      return NamedCall(call, /*is_gemini=*/true);
    }
    if (json["function"]["arguments"].exists()) return NamedCall(json["function"], /*is_gemini=*/false);
  }
  if (json["name"].is_string() && FirstOf(json, {"input", "args", "arguments"}).exists()) {
    return NamedCall(json, json["args"].exists());
  }
  if (json["action"].is_string()) return Call{.tool = ToolOfArguments(json), .arguments = json};
  return std::nullopt;
}

}  // namespace

std::optional<Call> CallIn(const Located& node) {
  std::optional<Call> call = UnplacedCall(node.json);
  if (!call) return call;
  // An empty list of actions may stand beside the single action.
  if (call->tool == Tool::kOpenAi && call->arguments.items().empty() && node.json["action"].exists()) {
    call->arguments = node.json["action"];
  }
  call->id = FirstOf(node.json, {"call_id", "id", "toolCallId", "toolUseId"}).text();
  call->place = node.place;
  return call;
}

}  // namespace retake::import
