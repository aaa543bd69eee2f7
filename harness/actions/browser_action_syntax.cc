#include "harness/actions/browser_action_syntax.h"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "base/text.h"

namespace retake {
namespace {

constexpr absl::string_view kOpenTag = "<browser_action";
constexpr absl::string_view kCloseTag = "</browser_action>";
constexpr absl::string_view kOpenData = "<![CDATA[";
constexpr absl::string_view kCloseData = "]]>";
constexpr size_t kNowhere = absl::string_view::npos;
constexpr std::array<absl::string_view, 9> kChildren = {"action", "url",    "coordinate", "text",         "size",
                                                        "width",  "height", "path",       "task_progress"};

// Removes and returns the start of `text`, up to `count` bytes.
absl::string_view Take(absl::string_view& text, size_t count) {
  const absl::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return taken;
}

absl::string_view TakeName(absl::string_view& text) {
  const auto* end = std::ranges::find_if(text, [](char c) { return !absl::ascii_isalnum(c) && c != '_' && c != '-'; });
  return Take(text, end - text.begin());
}

bool StartsCall(absl::string_view text) {
  return absl::ConsumePrefix(&text, kOpenTag) &&
         (text.empty() || absl::ascii_isspace(text[0]) || text[0] == '>' || text[0] == '/');
}

// The first place outside CDATA where `wanted` holds.
template <typename Predicate>
size_t FindMarkup(absl::string_view text, Predicate wanted) {
  for (size_t at = text.find('<'); at != kNowhere; at = text.find('<', at + 1)) {
    if (wanted(text.substr(at))) return at;
    if (absl::StartsWith(text.substr(at), kOpenData)) at = std::min(text.find(kCloseData, at), text.size());
  }
  return kNowhere;
}

// Space around a value is layout, but not inside CDATA.
std::string ValueOf(absl::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  std::string value;
  while (!text.empty()) {
    absl::StrAppend(&value, Take(text, text.find(kOpenData)));
    if (absl::ConsumePrefix(&text, kOpenData)) absl::StrAppend(&value, Take(text, text.find(kCloseData)));
    absl::ConsumePrefix(&text, kCloseData);
  }
  return value;
}

absl::string_view TakeAttributeValue(absl::string_view& text) {
  if (absl::StartsWith(text, "\"") || absl::StartsWith(text, "'")) {
    const char quote = Take(text, 1)[0];
    const absl::string_view value = Take(text, text.find(quote));
    Take(text, 1);
    return value;
  }
  size_t end = text.find_first_of(" \t\r\n>");
  if (end != kNowhere && end > 0 && text.substr(end - 1, 2) == "/>") --end;
  return Take(text, end);
}

// Stops at the ">" or "/>" that ends the opening tag, or at what cannot be an attribute.
void TakeAttributes(absl::string_view& text, BrowserActionArguments& arguments) {
  while (true) {
    text = absl::StripLeadingAsciiWhitespace(text);
    const std::string name = absl::AsciiStrToLower(TakeName(text));
    if (name.empty()) return;
    text = absl::StripLeadingAsciiWhitespace(text);
    if (!absl::ConsumePrefix(&text, "=")) continue;
    text = absl::StripLeadingAsciiWhitespace(text);
    arguments[name] = std::string(TakeAttributeValue(text));
  }
}

bool StartsWithChild(absl::string_view body) {
  body = absl::StripLeadingAsciiWhitespace(body);
  return absl::ConsumePrefix(&body, "<") && std::ranges::count(kChildren, TakeName(body)) > 0 &&
         absl::StartsWith(body, ">");
}

// An unknown child is taken whole, so that what it quotes is not read as an argument.
absl::Status ReadChildren(absl::string_view body, BrowserActionArguments& arguments) {
  while (true) {
    Take(body, body.find('<'));
    if (!absl::ConsumePrefix(&body, "<")) return absl::OkStatus();
    const absl::string_view name = TakeName(body);
    if (name.empty() || !absl::ConsumePrefix(&body, ">")) continue;
    const std::string close = absl::StrCat("</", name, ">");
    const size_t end = FindMarkup(body, [&](absl::string_view rest) { return absl::StartsWith(rest, close); });
    if (end == kNowhere) return absl::InvalidArgumentError(absl::StrCat("the call has no ", Shorten(close, 60)));
    arguments[absl::AsciiStrToLower(name)] = ValueOf(Take(body, end));
  }
}

// Reads what follows the tag's name. A mention has no arguments.
absl::StatusOr<BrowserActionArguments> TakeTag(absl::string_view& text) {
  BrowserActionArguments arguments;
  TakeAttributes(text, arguments);
  if (absl::ConsumePrefix(&text, "/>")) return arguments;
  if (!absl::ConsumePrefix(&text, ">")) {
    if (arguments.empty()) return arguments;
    return absl::InvalidArgumentError("the <browser_action tag does not end: check its quotes and its \">\"");
  }
  const size_t end =
      FindMarkup(text, [](absl::string_view rest) { return absl::StartsWith(rest, kCloseTag) || StartsCall(rest); });
  if (end == kNowhere || StartsCall(text.substr(end))) {
    // With all its arguments in attributes a call is whole. One that needs its body may have lost some of it.
    const bool needs_body = arguments.contains("action") && absl::EqualsIgnoreCase(arguments["action"], "type") &&
                            !arguments.contains("text");
    if (!needs_body && !StartsWithChild(text)) return arguments;
    return absl::InvalidArgumentError("the call is cut short: it has no </browser_action>");
  }
  const absl::string_view body = Take(text, end);
  text.remove_prefix(kCloseTag.size());
  if (!arguments.contains("action") || StartsWithChild(body)) {
    RETURN_IF_ERROR(ReadChildren(body, arguments));
    arguments.try_emplace("action");
  } else if (std::string value = ValueOf(body); !value.empty()) {
    arguments["text"] = std::move(value);
  }
  return arguments;
}

std::string ArgumentText(const Json& value) {
  if (value.is_string()) return value.text();
  if (value.value().is_double()) return absl::StrCat(value.number());
  for (const auto& [first, second] : {std::pair("x", "y"), std::pair("width", "height")}) {
    if (value[first].exists() && value[second].exists()) {
      return absl::StrCat(ArgumentText(value[first]), ",", ArgumentText(value[second]));
    }
  }
  return SerializeJson(value.value());
}

}  // namespace

std::vector<BrowserActionTag> FindBrowserActionTags(absl::string_view text) {
  std::vector<BrowserActionTag> tags;
  for (size_t begin = text.find(kOpenTag); begin != kNowhere;) {
    absl::string_view rest = text.substr(begin + kOpenTag.size());
    if (StartsCall(text.substr(begin))) {
      absl::StatusOr<BrowserActionArguments> arguments = TakeTag(rest);
      if (!arguments.ok() || !arguments->empty())
        tags.push_back({begin, text.size() - rest.size(), std::move(arguments)});
    }
    begin = text.find(kOpenTag, text.size() - rest.size());
  }
  return tags;
}

absl::StatusOr<BrowserActionArguments> ArgumentsFromJson(const Json& call) {
  if (!call["action"].exists()) {
    if (call["name"].is_string() && !absl::EndsWith(call["name"].view(), "browser_action")) {
      return absl::InvalidArgumentError(
          absl::StrCat("this is a call to ", Shorten(call["name"].view(), 60), ", not to browser_action"));
    }
    for (const char* holder : {"function", "input", "arguments", "args"}) {
      if (!call[holder].exists()) continue;
      if (!call[holder].is_string()) return ArgumentsFromJson(call[holder]);
      ASSIGN_OR_RETURN(const Json inner, Json::Parse(call[holder].view()));
      return ArgumentsFromJson(inner);
    }
  }
  BrowserActionArguments arguments;
  for (const auto& [name, value] : call.members()) {
    if (value.exists()) arguments[absl::AsciiStrToLower(name)] = ArgumentText(value);
  }
  return arguments;
}

}  // namespace retake
