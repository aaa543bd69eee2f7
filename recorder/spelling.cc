#include "recorder/spelling.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_format.h>
#include <absl/strings/strip.h>

#include "base/text.h"

namespace retake {
namespace {

std::vector<std::string> WaysToWrite(const Character& character) {
  std::vector<std::string> ways = {std::string(character.bytes)};
  const auto code = static_cast<uint32_t>(character.code);
  if (code < 0x80 && absl::ascii_isalnum(static_cast<unsigned char>(code))) return ways;

  // A URL inside a URL is encoded twice.
  for (const char* percent : {"%", "%25"}) {
    std::string& encoded = ways.emplace_back();
    for (const unsigned char byte : character.bytes) absl::StrAppendFormat(&encoded, "%s%02x", percent, byte);
  }
  ways.push_back(code < 0x10000 ? absl::StrFormat("\\u%04x", code)
                                : absl::StrFormat("\\u%04x\\u%04x", 0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FF)));
  ways.push_back(absl::StrFormat("&#%d;", code));
  ways.push_back(absl::StrFormat("&#%03d;", code));
  ways.push_back(absl::StrFormat("&#x%x;", code));
  constexpr std::pair<char32_t, const char*> kNamed[] = {
      {' ', "+"},    {'"', "\\\""},  {'\\', "\\\\"}, {'/', "\\/"},  {'\n', "\\n"},   {'\r', "\\r"},
      {'\t', "\\t"}, {'&', "&amp;"}, {'<', "&lt;"},  {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&apos;"}};
  for (const auto& [plain, escaped] : kNamed) {
    if (plain == character.code) ways.emplace_back(escaped);
  }
  return ways;
}

// Whether the last letter or digit of `text` ends an escape, such as "%20", "\n" or "\u003d".
bool EndsInEscape(absl::string_view text) {
  const auto from_end = [&](size_t distance) { return text.size() < distance ? '\0' : text[text.size() - distance]; };
  return from_end(2) == '\\' || from_end(3) == '%' || (from_end(6) == '\\' && from_end(5) == 'u');
}

}  // namespace

Spelling::Spelling(absl::string_view text) {
  for (const Character& character : Characters(text)) characters_.push_back(WaysToWrite(character));
}

size_t Spelling::SizeAt(absl::string_view rest) const {
  const char first = rest.front();
  if (first != characters_[0][0][0] && (characters_[0].size() == 1 || !absl::StrContains("%\\&+", first))) return 0;
  std::vector<size_t> ends = {0};
  for (const std::vector<std::string>& ways : characters_) {
    std::vector<size_t> further;
    for (const size_t end : ends) {
      for (const std::string& way : ways) {
        const absl::string_view next = rest.substr(end);
        const bool plain = &way == &ways.front();
        if (!(plain ? absl::StartsWith(next, way) : absl::StartsWithIgnoreCase(next, way))) continue;
        if (std::ranges::count(further, end + way.size()) == 0) further.push_back(end + way.size());
      }
    }
    if (further.empty()) return 0;
    ends = std::move(further);
  }
  return std::ranges::max(ends);
}

bool Spelling::OccursIn(absl::string_view other) const {
  for (; !other.empty(); other.remove_prefix(1)) {
    if (SizeAt(other) > 0) return true;
  }
  return false;
}

bool IsWholeWord(absl::string_view before, absl::string_view after) {
  const bool begins = before.empty() || !absl::ascii_isalnum(before.back()) || EndsInEscape(before);
  return begins && (after.empty() || !absl::ascii_isalnum(after.front()));
}

bool IsWholeValue(absl::string_view before, absl::string_view after) {
  const auto ends_with_one_of = [](absl::string_view text, absl::string_view last) {
    return !text.empty() && absl::StrContains(last, text.back());
  };
  const auto then = [&](absl::string_view next) { return after.empty() || absl::StrContains(next, after.front()); };
  if (before.empty()) return after.empty();
  if (before.back() == '=') return then("&#; \r\n");
  if (absl::EndsWith(before, "\r\n\r\n")) return absl::StartsWith(after, "\r\n--");
  if (before.back() == '>') return absl::StartsWith(after, "</");
  // JSON may lie in a string of other JSON, and then has backslashes before its quotes.
  if (absl::ConsumeSuffix(&before, "\"")) {
    absl::ConsumeSuffix(&before, "\\");
    absl::ConsumePrefix(&after, "\\");
    before = absl::StripTrailingAsciiWhitespace(before);
    return (before.empty() || ends_with_one_of(before, ":[,")) && absl::ConsumePrefix(&after, "\"") &&
           !absl::StartsWith(absl::StripLeadingAsciiWhitespace(after), ":");
  }
  return absl::EndsWith(absl::StripTrailingAsciiWhitespace(before), "\":") && then(",} \r\n");
}

}  // namespace retake
