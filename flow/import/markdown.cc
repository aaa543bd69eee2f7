// The Markdown export of Cline, Roo Code and Kilo Code, or a model's bare output.

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <absl/types/span.h>

#include "flow/import/formats.h"

namespace retake::import {
namespace {

using Lines = absl::Span<const absl::string_view>;

constexpr absl::string_view kUserHeading = "**User:**";
constexpr absl::string_view kAssistantHeading = "**Assistant:**";
constexpr absl::string_view kToolUse = "[Tool Use: ";

bool IsHeading(absl::string_view line) {
  return absl::StartsWith(line, kUserHeading) || absl::StartsWith(line, kAssistantHeading);
}

bool IsToolUse(absl::string_view line) { return absl::StartsWith(line, kToolUse); }

// The lines before the first later one that is `wanted`.
Lines UpToNext(Lines lines, bool (*wanted)(absl::string_view)) {
  return lines.first(std::find_if(lines.begin() + 1, lines.end(), wanted) - lines.begin());
}

// A native tool call is "[Tool Use: name]", and then "Key: value" for each argument. A value may run on.
Call ReadToolUse(Lines lines, size_t line_number) {
  std::map<std::string, std::string, std::less<>> arguments;
  std::string* value = nullptr;
  for (const absl::string_view line : lines.subspan(1)) {
    const std::pair<std::string, std::string> parts = absl::StrSplit(line, absl::MaxSplits(':', 1));
    const std::string key = absl::AsciiStrToLower(parts.first);
    const auto keys = {"action", "url", "coordinate", "text", "size", "path", "width", "height", "task_progress"};
    if (std::ranges::count(keys, key) > 0 && absl::StrContains(line, ':') && !arguments.contains(key)) {
      value = &(arguments[key] = std::string(absl::StripPrefix(parts.second, " ")));
    } else if (value != nullptr) {
      absl::StrAppend(value, "\n", line);
    }
  }
  std::erase_if(arguments, [](const auto& argument) { return argument.second == "null"; });
  for (auto& [key, text] : arguments) {
    const Json pair = key == "text" ? Json() : Json::Parse(text).value_or(Json());
    const Json first = FirstOf(pair, {"x", "width"});
    if (first.exists()) text = absl::StrCat(first.number(), ",", FirstOf(pair, {"y", "height"}).number());
  }
  const std::string name(absl::StripSuffix(absl::StripAsciiWhitespace(lines[0].substr(kToolUse.size())), "]"));
  return {.tool = name == "browser_action" ? Tool::kBrowserAction : Tool::kOther,
          .name = name,
          .arguments = ObjectOf(arguments),
          .place = absl::StrCat("line ", line_number)};
}

void ReadAssistantSection(Lines lines, size_t line_number, ConversationBuilder& builder) {
  while (!lines.empty() &&
         (absl::StripAsciiWhitespace(lines.back()).empty() || absl::StartsWith(lines.back(), "---"))) {
    lines.remove_suffix(1);
  }
  while (!lines.empty()) {
    const Lines block = UpToNext(lines, IsToolUse);
    if (IsToolUse(block[0])) {
      builder.AssistantCall(ReadToolUse(block, line_number));
    } else {
      builder.AssistantText(absl::StripPrefix(absl::StrJoin(block, "\n"), kAssistantHeading), "", line_number);
    }
    lines.remove_prefix(block.size());
    line_number += block.size();
  }
}

}  // namespace

bool HasMarkdownSections(absl::string_view text) {
  return absl::StartsWith(text, kAssistantHeading) || absl::StartsWith(text, kUserHeading) ||
         absl::StrContains(text, absl::StrCat("\n", kAssistantHeading));
}

Conversation ReadMarkdown(absl::string_view text) {
  const std::string unix_text = absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}});
  const std::vector<absl::string_view> lines = absl::StrSplit(unix_text, '\n');
  const bool has_sections = HasMarkdownSections(unix_text);
  ConversationBuilder builder;
  for (size_t at = 0; at < lines.size();) {
    const Lines section = UpToNext(Lines(lines).subspan(at), IsHeading);
    if (absl::StartsWith(section[0], kUserHeading)) {
      const std::string words = absl::StrJoin(section, "\n");
      builder.UserText(absl::StripSuffix(absl::StripAsciiWhitespace(absl::StripPrefix(words, kUserHeading)), "---"));
    } else if (IsHeading(section[0]) || !has_sections) {
      ReadAssistantSection(section, at + 1, builder);
    }
    at += section.size();
  }
  return std::move(builder).Finish();
}

}  // namespace retake::import
