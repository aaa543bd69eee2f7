#include "recorder/secrets.h"

#include <algorithm>
#include <ranges>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "base/text.h"
#include "recorder/stand_in.h"

namespace retake {
namespace {

constexpr size_t kShortestSecret = 3;
// From these sizes on, a secret does not occur by chance: one of letters and other characters, any text, a number.
constexpr size_t kDistinctiveMixture = 6;
constexpr size_t kDistinctiveText = 8;
constexpr size_t kDistinctiveNumber = 10;
// No page sends more of a secret than this key by key.
constexpr size_t kLongestPrefix = 128;

bool IsNumber(absl::string_view text) { return std::ranges::all_of(text, absl::ascii_isdigit); }

}  // namespace

Secrets::Reach Secrets::ReachOf(absl::string_view secret, bool was_on_page) {
  if (secret.size() < kShortestSecret) return Reach::kNowhere;
  if (was_on_page || secret.size() == kShortestSecret) return Reach::kSentAndShownValues;
  if (IsNumber(secret)) return secret.size() >= kDistinctiveNumber ? Reach::kWords : Reach::kSentValuesAndShownWords;
  if (secret.size() >= kDistinctiveText) return Reach::kAnywhere;
  const bool is_mixture = secret.size() >= kDistinctiveMixture && !std::ranges::all_of(secret, absl::ascii_isalpha);
  return is_mixture ? Reach::kWords : Reach::kSentValuesAndShownWords;
}

bool Secrets::Reaches(Reach reach, Place place, absl::string_view before, absl::string_view after) {
  switch (reach) {
    case Reach::kAnywhere:
      return true;
    case Reach::kWords:
      return IsWholeWord(before, after);
    case Reach::kSentValuesAndShownWords:
      // A port, or a part of a path or of an address, is not the secret.
      if (place == Place::kShown && !absl::EndsWith(before, "/") && !absl::EndsWith(before, ".") &&
          !absl::StartsWith(after, "/")) {
        return IsWholeWord(before, after);
      }
      [[fallthrough]];
    case Reach::kSentAndShownValues:
      return place != Place::kReceived && IsWholeValue(before, after);
    case Reach::kNowhere:
      break;
  }
  return false;
}

const Secrets::Replacement& Secrets::Keep(Replacement secret, bool was_on_page) {
  for (const Secret& known : secrets_) {
    if (known.replacement.text == secret.text) return known.replacement;
  }
  Spelling spelling(secret.text);
  const Reach reach = ReachOf(secret.text, was_on_page);
  return secrets_.emplace_back(Secret{std::move(secret), std::move(spelling), reach}).replacement;
}

// A page gets the text between two Tabs as a value of its own, and may send a value in Base64.
const Secrets::Replacement& Secrets::KeepWithParts(const Replacement& secret, bool was_on_page) {
  const Replacement& kept = Keep(secret, was_on_page);
  const auto split = [](const std::string& text) -> std::vector<std::string> {
    return absl::StrSplit(text, absl::ByAnyChar("\t\n"), absl::SkipEmpty());
  };
  const std::vector<std::string> parts = split(kept.text);
  const std::vector<std::string> stand_ins = split(kept.stand_in);
  for (size_t index = 0; parts.size() > 1 && index < std::min(parts.size(), stand_ins.size()); ++index) {
    Keep({parts[index], stand_ins[index]}, page_contains_(parts[index]));
  }
  if (kept.text.size() >= kDistinctiveMixture) {
    Keep({absl::Base64Escape(kept.text), absl::Base64Escape(kept.stand_in)}, was_on_page);
  }
  return kept;
}

void Secrets::Add(absl::string_view secret) {
  if (!secret.empty()) KeepWithParts({std::string(secret), MakeStandIn(secret, ++made_)}, /*was_on_page=*/false);
}

uint32_t Secrets::Enter(absl::string_view secret) {
  uint32_t last = 0;
  for (const auto& [number, entered] : numbered_) {
    if (entered.text == secret) return number;
    last = std::max(last, number);
  }
  const Replacement made{std::string(secret), MakeStandIn(secret, ++made_)};
  return numbered_.emplace_back(last + 1, KeepWithParts(made, page_contains_(secret))).first;
}

void Secrets::EnterAgain(uint32_t number, Replacement secret) {
  if (std::ranges::any_of(numbered_, [&](const auto& entry) { return entry.first == number; })) return;
  ++made_;
  const bool is_real = secret.text != secret.stand_in;
  if (!is_real) entered_stand_ins_.push_back(secret.stand_in);
  KeepWithParts(secret, is_real && page_contains_(secret.text));
  numbered_.emplace_back(number, std::move(secret));
}

void Secrets::Continue(absl::string_view value, uint32_t number) {
  const bool continues = !value.empty() && value == field_.text;
  if (!continues) field_ = {};
  field_.text += Find(number).text;
  field_.stand_in += Find(number).stand_in;
  if (continues) Keep(field_, /*was_on_page=*/field_.text.size() < kDistinctiveText || page_contains_(field_.text));
}

const Secrets::Replacement& Secrets::Find(uint32_t number) const {
  return std::ranges::find(numbered_, number, &decltype(numbered_)::value_type::first)->second;
}

void Secrets::NoteTyped(uint32_t number, size_t size) {
  const Replacement& secret = Find(number);
  // A stand-in has one byte for a character.
  const size_t characters = Characters(absl::string_view(secret.text).substr(0, size)).size();
  typed_ = {secret.text.substr(0, size), secret.stand_in.substr(0, characters)};
  if (size >= std::min(secret.text.size(), kLongestPrefix)) return;
  // A digit or two is a value in most requests.
  const bool is_common = size == 1 || (IsNumber(typed_->text) && size == 2);
  prefixes_.push_back({*typed_, Spelling(typed_->text), is_common ? Reach::kNowhere : Reach::kSentAndShownValues});
}

void Secrets::EndStep() {
  typed_.reset();
  prefixes_.clear();
}

std::optional<Secrets::Replacement> Secrets::PrefixIn(absl::string_view text) const {
  for (const auto& prefix : std::views::reverse(prefixes_)) {
    for (size_t at = 0; prefix.reach != Reach::kNowhere && at < text.size(); ++at) {
      const size_t size = prefix.spelling.SizeAt(text.substr(at));
      if (size > 0 && IsWholeValue(text.substr(0, at), text.substr(at + size))) return prefix.replacement;
    }
  }
  return std::nullopt;
}

std::string Secrets::Redact(absl::string_view text, Place place) const {
  std::string redacted;
  size_t copied = 0;
  for (size_t at = 0; !secrets_.empty() && at < text.size();) {
    // The longest match wins, since one secret may hold another.
    size_t longest = 0;
    const Replacement* found = nullptr;
    for (const std::deque<Secret>* list : {&secrets_, &prefixes_}) {
      for (const Secret& secret : *list) {
        const size_t size = secret.spelling.SizeAt(text.substr(at));
        if (size <= longest) continue;
        const bool is_all = size == text.size() && list == &prefixes_ && place != Place::kReceived;
        if (!is_all && !Reaches(secret.reach, place, text.substr(0, at), text.substr(at + size))) continue;
        longest = size;
        found = &secret.replacement;
      }
    }
    if (found != nullptr) {
      absl::StrAppend(&redacted, text.substr(copied, at - copied), found->stand_in);
      copied = at + longest;
    }
    at += std::max<size_t>(longest, 1);
  }
  absl::StrAppend(&redacted, text.substr(copied));
  if (place == Place::kReceived) return redacted;
  return WithoutUrlPasswords(place == Place::kShown ? RedactTyped(std::move(redacted)) : redacted);
}

// A page that logs on each key logs the field's value or the key itself: in quotes, or as the last word.
std::string Secrets::RedactTyped(std::string text) const {
  if (!typed_ || typed_->stand_in.empty()) return text;
  const Replacement key{std::string(Characters(typed_->text).back().bytes), {typed_->stand_in.back()}};
  for (const auto& [typed, stand_in] : {*typed_, key}) {
    const std::string before = text;
    for (size_t at = text.find(typed); at != std::string::npos; at = text.find(typed, at + 1)) {
      const absl::string_view rest = absl::string_view(text).substr(at + typed.size());
      const bool stands_out = typed.size() > kShortestSecret || rest.empty() || rest.front() == '"';
      if (stands_out && IsWholeWord(absl::string_view(text).substr(0, at), rest))
        text.replace(at, typed.size(), stand_in);
    }
    if (text != before) break;
  }
  return text;
}

std::vector<std::string> Secrets::Distinctive() const {
  std::vector<std::string> texts;
  for (const auto& [number, entered] : numbered_) {
    const auto kept = std::ranges::find(secrets_, entered.text, [](const Secret& one) { return one.replacement.text; });
    if (kept->reach == Reach::kAnywhere || kept->reach == Reach::kWords) texts.push_back(entered.text);
  }
  return texts;
}

std::vector<std::string> Secrets::StandIns() const {
  std::vector<std::string> stand_ins;
  stand_ins.reserve(secrets_.size());
  for (const Secret& secret : secrets_) stand_ins.push_back(secret.replacement.stand_in);
  return stand_ins;
}

std::string WithoutUrlPasswords(absl::string_view text) {
  std::string safe;
  for (size_t at = text.find("://"); at != text.npos; at = text.find("://")) {
    absl::StrAppend(&safe, text.substr(0, at + 3));
    text.remove_prefix(at + 3);
    const absl::string_view authority = text.substr(0, text.find_first_of("/?#\\\" \t\r\n<>"));
    const size_t host = authority.rfind('@');
    const size_t password = authority.find(':');
    if (host == text.npos || password > host) continue;
    absl::StrAppend(&safe, text.substr(0, password), ":***");
    text.remove_prefix(host);
  }
  return absl::StrCat(safe, text);
}

}  // namespace retake
