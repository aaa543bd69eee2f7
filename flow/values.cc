#include "flow/values.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "base/json.h"

namespace retake::yaml {
namespace {

// In lower case, with the spaces that text is pasted with made plain, and none at its ends.
std::string Tidy(const Node& node) {
  const std::string text = absl::StrReplaceAll(node.text, {{"\u00A0", " "}, {"\u202F", " "}, {"\u2212", "-"}});
  return absl::AsciiStrToLower(absl::StripAsciiWhitespace(text));
}

std::optional<double> ToNumber(absl::string_view text) {
  double number = 0;
  if (!absl::SimpleAtod(absl::StripSuffix(text, "px"), &number) || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::vector<std::string> SplitNumbers(const Node& node) {
  std::string text = absl::StrReplaceAll(Tidy(node), {{"px", ""}, {"×", ","}, {"x", ","}, {";", ","}});
  if (text.size() > 2 && absl::StrContains("([", text.front()) && absl::StrContains(")]", text.back())) {
    text = text.substr(1, text.size() - 2);
  }
  if (absl::StrContains(text, ',')) return absl::StrSplit(text, ',');
  return absl::StrSplit(text, ' ', absl::SkipEmpty());
}

void AppendJson(const Node& node, std::string& json) {
  if (node.is_list() || node.is_map()) {
    json += node.is_map() ? '{' : '[';
    for (const Node& child : node.children) {
      if (&child != &node.children.front()) json += ',';
      if (node.is_map()) absl::StrAppend(&json, SerializeJson(boost::json::string(child.key)), ":");
      AppendJson(child, json);
    }
    json += node.is_map() ? '}' : ']';
  } else if (node.is_null()) {
    json += "null";
  } else if (!node.quoted &&
             (absl::EqualsIgnoreCase(node.text, "true") || absl::EqualsIgnoreCase(node.text, "false"))) {
    json += absl::AsciiStrToLower(node.text);
  } else if (!node.quoted && Json::Parse(node.text).value_or(Json()).value().is_number()) {
    json += node.text;  // As written, since a double cannot hold every id.
  } else {
    json += SerializeJson(boost::json::string(node.text));
  }
}

}  // namespace

absl::StatusOr<std::string> ReadText(const Node& node) {
  if (!node.is_scalar()) return node.Expected("text");
  return node.text;
}

absl::StatusOr<std::vector<std::string>> ReadTexts(const Node& node) {
  std::vector<std::string> texts;
  for (const Node* item : node.Items()) {
    ASSIGN_OR_RETURN(texts.emplace_back(), ReadText(*item));
  }
  return texts;
}

absl::StatusOr<std::string> ReadWord(const Node& node, absl::string_view noun, const std::vector<std::string>& words) {
  RETURN_IF_ERROR(ReadText(node).status());
  const auto word = std::ranges::find(words, Fold(Tidy(node)), [](const std::string& one) { return Fold(one); });
  if (word == words.end()) return node.Unknown(noun, node.text, words);
  return *word;
}

absl::StatusOr<std::filesystem::path> ReadPath(const Node& node) {
  if (!node.is_scalar() || node.text.empty()) return node.Expected("a path");
  // A flow that was written on Windows means the same here.
  const std::filesystem::path& holder = node.given_in ? *node.given_in : *node.file;
  return (holder.parent_path() / absl::StrReplaceAll(node.text, {{"\\", "/"}})).lexically_normal();
}

absl::StatusOr<std::filesystem::path> ReadExistingPath(const Node& node, std::filesystem::file_type type) {
  ASSIGN_OR_RETURN(std::filesystem::path path, ReadPath(node));
  std::error_code ignored;
  if (std::filesystem::status(path, ignored).type() == type) return path;
  const char* noun = type == std::filesystem::file_type::directory ? "folder" : "file";
  return node.Error(absl::StrCat(node.key, ": there is no ", noun, " ", path.string()));
}

absl::StatusOr<std::string> ReadJson(const Node& node) {
  if (node.is_null() && node.text.empty()) return node.Expected("a value");
  const absl::string_view text = absl::StripAsciiWhitespace(node.text);
  if (absl::StartsWith(text, "{") || absl::StartsWith(text, "[")) {
    if (Json::Parse(text).ok()) return std::string(text);
    return node.Error(absl::StrCat(node.key, ": this text is not valid JSON"));
  }
  std::string json;
  AppendJson(node, json);
  return json;
}

absl::StatusOr<bool> ReadBool(const Node& node) {
  const std::string word = Tidy(node);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  return node.Expected("true or false");
}

absl::StatusOr<double> ReadNumber(const Node& node) {
  if (const std::optional<double> number = ToNumber(Tidy(node))) return *number;
  return node.Expected("a number");
}

absl::StatusOr<uint32_t> ReadWholeNumber(const Node& node, uint32_t most) {
  const double number = ToNumber(Tidy(node)).value_or(-1);
  // "1.000" is a thousand to some and one to others.
  const bool grouped = number > 0 && absl::EndsWith(Tidy(node), ".000");
  if (number >= 0 && number <= most && number == std::floor(number) && !grouped) return static_cast<uint32_t>(number);
  return node.Expected(most == UINT32_MAX ? "a whole number" : absl::StrCat("a whole number from 0 to ", most));
}

absl::StatusOr<uint32_t> ReadDuration(const Node& node) {
  if (absl::EndsWith(Fold(node.key), "ms") && ToNumber(Tidy(node))) return ReadWholeNumber(node);
  const std::string text = absl::StrReplaceAll(Tidy(node), {{" ", ""},
                                                            {"milliseconds", "ms"},
                                                            {"seconds", "s"},
                                                            {"second", "s"},
                                                            {"secs", "s"},
                                                            {"sec", "s"},
                                                            {"minutes", "m"},
                                                            {"minute", "m"},
                                                            {"mins", "m"},
                                                            {"min", "m"},
                                                            {"hours", "h"},
                                                            {"hour", "h"}});
  absl::Duration duration;
  if (!absl::ParseDuration(text, &duration) || duration < absl::ZeroDuration()) {
    return node.Expected("a time with its unit, such as 1500ms or 2s");
  }
  if (duration > absl::Milliseconds(UINT32_MAX)) return node.Expected("a time of at most 49 days");
  return static_cast<uint32_t>(std::llround(absl::ToDoubleMilliseconds(duration)));
}

absl::StatusOr<absl::Time> ReadTime(const Node& node) {
  const std::string text = absl::StrReplaceAll(absl::AsciiStrToUpper(Tidy(node)), {{"/", "-"}});
  for (const char* format : {"%E4Y-%m-%d%ET%H:%M:%E*S %Ez", "%E4Y-%m-%d %H:%M:%E*S %Ez", "%E4Y-%m-%d%ET%H:%M %Ez",
                             "%E4Y-%m-%d %H:%M %Ez", "%E4Y-%m-%d %Ez", "%d %b %E4Y %Ez"}) {
    absl::Time time;
    const bool parsed =
        absl::ParseTime(format, text, &time, nullptr) || absl::ParseTime(format, text + "Z", &time, nullptr);
    if (parsed && time >= absl::UnixEpoch()) return time;
  }
  return node.Expected("a time since 1970, such as 2025-03-14T09:30:00Z");
}

absl::StatusOr<std::vector<double>> ReadNumbers(const Node& node, const std::vector<std::string>& names,
                                                absl::string_view what) {
  std::vector<std::string> parts;
  if (node.is_scalar()) parts = SplitNumbers(node);
  for (size_t i = 0; i < node.children.size(); ++i) {
    const Node* part = node.is_map() && i < names.size() ? node.Find(names[i]) : &node.children[i];
    parts.push_back(part == nullptr ? "" : Tidy(*part));
  }
  std::vector<double> numbers;
  for (const std::string& part : parts) {
    if (const std::optional<double> number = ToNumber(part)) numbers.push_back(*number);
  }
  if (parts.size() != names.size() || numbers.size() != names.size()) return node.Expected(what);
  return numbers;
}

}  // namespace retake::yaml
