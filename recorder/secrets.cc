#include "recorder/secrets.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/strip.h>

#include "base/text.h"

namespace retake {
namespace {

std::vector<std::string> Spellings(const Character& character) {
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

// The length of the longest start of `text` that spells the characters, or 0.
size_t SpelledLength(absl::string_view text, const std::vector<std::vector<std::string>>& spellings) {
  const char first = text.front();
  if (first != spellings[0][0][0] && !absl::StrContains("%\\&+", first)) return 0;
  std::vector<size_t> ends = {0};
  for (const std::vector<std::string>& ways : spellings) {
    std::vector<size_t> further;
    for (const size_t end : ends) {
      for (const std::string& way : ways) {
        const absl::string_view rest = text.substr(end);
        const bool plain = &way == &ways.front();
        if (!(plain ? absl::StartsWith(rest, way) : absl::StartsWithIgnoreCase(rest, way))) continue;
        if (std::ranges::count(further, end + way.size()) == 0) further.push_back(end + way.size());
      }
    }
    if (further.empty()) return 0;
    ends = std::move(further);
  }
  return std::ranges::max(ends);
}

}  // namespace

void Secrets::Add(absl::string_view secret) {
  // A final newline is the Enter that follows the secret.
  while (absl::ConsumeSuffix(&secret, "\n") || absl::ConsumeSuffix(&secret, "\r")) continue;
  if (secret.empty() || std::ranges::count(secrets_, secret, &Secret::text) > 0) return;
  Secret added{.text = std::string(secret), .stand_in = absl::StrCat("Secret", secrets_.size() + 1)};
  size_t length = 0;  // As JavaScript counts it.
  for (const Character& character : Characters(secret)) {
    added.spellings.push_back(Spellings(character));
    length += character.code < 0x10000 ? 1 : 2;
  }
  added.stand_in.resize(length, 'x');
  const auto shorter = [&](const Secret& other) { return other.text.size() < secret.size(); };
  secrets_.insert(std::ranges::find_if(secrets_, shorter), std::move(added));
}

std::string Secrets::Redact(absl::string_view text) const {
  if (secrets_.empty()) return std::string(text);
  std::string redacted;
  while (!text.empty()) {
    size_t length = 0;
    const auto found = std::ranges::find_if(
        secrets_, [&](const Secret& secret) { return (length = SpelledLength(text, secret.spellings)) > 0; });
    if (found == secrets_.end()) {
      redacted += text.front();
    } else {
      redacted += found->stand_in;
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return redacted;
}

}  // namespace retake
