#include "base/text.h"

#include <algorithm>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <boost/locale/utf.hpp>

namespace retake {

std::string Shorten(absl::string_view text, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  const auto continues_character = [&](size_t at) { return (text[at] & 0xC0) == 0x80; };
  while (limit > 0 && continues_character(limit)) --limit;
  return absl::StrCat(text.substr(0, limit), "…");
}

std::vector<Character> Characters(absl::string_view text) {
  std::vector<Character> characters;
  for (const char* next = text.begin(); next != text.end();) {
    const char* const start = next;
    char32_t code = boost::locale::utf::utf_traits<char>::decode(next, text.end());
    if (!boost::locale::utf::is_valid_codepoint(code)) std::tie(code, next) = std::pair(U'\uFFFD', start + 1);
    characters.push_back({code, {start, static_cast<size_t>(next - start)}});
  }
  return characters;
}

std::string ValidUtf8(absl::string_view bytes) {
  std::string text;
  for (const Character& character : Characters(bytes)) {
    absl::StrAppend(&text, character.code == U'\uFFFD' ? "\uFFFD" : character.bytes);
  }
  return text;
}

std::string CountOf(size_t count, absl::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string FormatBytes(size_t count) {
  if (count < 1024) return CountOf(count, "byte");
  double size = static_cast<double>(count) / 1024;
  const char* prefix = "KMGT";
  for (; size >= 1024 && prefix[1] != '\0'; ++prefix) size /= 1024;
  return absl::StrFormat("%.4g %ciB", size, *prefix);
}

std::string ShellWord(absl::string_view word) {
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("_-+=/.,:@%", c); };
  if (!word.empty() && std::ranges::all_of(word, plain)) return std::string(word);
  return absl::StrCat("'", absl::StrReplaceAll(word, {{"'", R"('\'')"}}), "'");
}

std::string Printable(absl::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (absl::ascii_iscntrl(c) && c != '\t' && c != '\n') {
      absl::StrAppendFormat(&safe, "\\x%02x", c);
    } else {
      safe += c;
    }
  }
  return safe;
}

bool MatchesGlob(absl::string_view text, absl::string_view glob) {
  const std::vector<absl::string_view> parts = absl::StrSplit(glob, '*');
  if (parts.size() == 1) return text == glob;
  if (!absl::ConsumePrefix(&text, parts.front()) || !absl::ConsumeSuffix(&text, parts.back())) return false;
  for (size_t i = 1; i + 1 < parts.size(); ++i) {
    const size_t at = text.find(parts[i]);
    if (at == absl::string_view::npos) return false;
    text.remove_prefix(at + parts[i].size());
  }
  return true;
}

}  // namespace retake
