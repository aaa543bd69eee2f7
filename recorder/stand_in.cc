#include "recorder/stand_in.h"

#include <algorithm>
#include <ranges>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "base/text.h"

namespace retake {
namespace {

// A shorter stand-in occurs in other texts by chance.
constexpr size_t kShortestWildcard = 3;
constexpr size_t kShortestCardNumber = 13;

// The remainder of a card number's check sum, which is 0 for a valid one.
int LuhnRemainder(absl::string_view number) {
  int sum = 0;
  bool doubled = false;
  for (const char c : std::views::reverse(number)) {
    if (!absl::ascii_isdigit(c)) continue;
    const int value = (c - '0') * (doubled ? 2 : 1);
    sum += (value % 10) + (value / 10);
    doubled = !doubled;
  }
  return sum % 10;
}

// The digits begin with a 4, as most card numbers do. Spaces and dashes stay.
std::string NumberLike(absl::string_view secret, size_t ordinal) {
  const std::string digits = absl::StrCat("4", ordinal, "907");
  std::string number(secret);
  size_t count = 0;
  for (char& c : number) {
    if (absl::ascii_isdigit(c)) c = digits[count++ % digits.size()];
  }
  char& last = number[number.find_last_of("0123456789")];
  if (count >= kShortestCardNumber) last = static_cast<char>('0' + ((last - '0' + 10 - LuhnRemainder(number)) % 10));
  return number;
}

bool MatchesWithWildcards(absl::string_view pattern, absl::string_view text,
                          const std::vector<std::string>& stand_ins) {
  const std::string gap(1, '\0');
  std::vector<std::pair<absl::string_view, absl::string_view>> gaps;
  for (const std::string& stand_in : stand_ins) {
    if (stand_in.size() >= kShortestWildcard) gaps.emplace_back(stand_in, gap);
  }
  const std::vector<std::string> parts = absl::StrSplit(absl::StrReplaceAll(pattern, gaps), '\0');
  if (parts.size() == 1 || !absl::StartsWith(text, parts.front())) return false;
  text.remove_prefix(parts.front().size());
  for (size_t index = 1; index + 1 < parts.size(); ++index) {
    const size_t at = text.find(parts[index]);
    if (at == absl::string_view::npos) return false;
    text.remove_prefix(at + parts[index].size());
  }
  return absl::EndsWith(text, parts.back());
}

}  // namespace

std::string MakeStandIn(absl::string_view secret, size_t ordinal) {
  if (secret.find_first_not_of("0123456789 -") == secret.npos && std::ranges::any_of(secret, absl::ascii_isdigit)) {
    return NumberLike(secret, ordinal);
  }
  std::string stand_in;
  for (const Character& character : Characters(secret)) {
    // Tab and Enter are keys, and JavaScript counts some characters twice.
    const bool is_key = character.code == '\t' || character.code == '\n';
    stand_in += is_key ? std::string(character.bytes) : character.code < 0x10000 ? "x" : "xx";
  }
  std::string label = absl::StrCat("Secret", ordinal);
  if (label.size() > stand_in.size()) label = absl::StrCat("S", ordinal);
  for (size_t at = 0; at < std::min(label.size(), stand_in.size()) && stand_in[at] == 'x'; ++at)
    stand_in[at] = label[at];
  if (stand_in.back() == 'x' && std::ranges::any_of(secret, absl::ascii_ispunct)) stand_in.back() = '*';
  return stand_in;
}

bool EqualButForStandIns(absl::string_view a, absl::string_view b, const std::vector<std::string>& stand_ins) {
  return a == b ||
         (!stand_ins.empty() && (MatchesWithWildcards(a, b, stand_ins) || MatchesWithWildcards(b, a, stand_ins)));
}

std::string* EnteredText(v1::Action& action) {
  if (action.has_type()) return action.mutable_type()->mutable_text();
  if (action.has_fill()) return action.mutable_fill()->mutable_text();
  if (action.has_press()) return action.mutable_press()->mutable_key();
  if (!action.launch().settings().has_credentials()) return nullptr;
  return action.mutable_launch()->mutable_settings()->mutable_credentials()->mutable_password();
}

std::optional<std::string> StandInAt(v1::Action action, const v1::StandIn& place) {
  const std::string* text = EnteredText(action);
  if (text == nullptr || place.size() == 0 || uint64_t{place.offset()} + place.size() > text->size())
    return std::nullopt;
  return text->substr(place.offset(), place.size());
}

}  // namespace retake
