#include "harness/network/withholding.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "harness/network/url.h"

namespace retake {
namespace {

// Such a word may be a key, a key's code or a hash.
bool MayComeFromKeys(absl::string_view word) {
  return word.size() == 1 || std::ranges::any_of(word, absl::ascii_isdigit) ||
         (word.size() >= 5 && std::ranges::all_of(word, absl::ascii_isxdigit));
}

}  // namespace

std::string WithheldUrl(absl::string_view url, absl::string_view typed) {
  const absl::string_view origin = OriginOf(url);
  const Spelling spelling(typed);
  std::vector<std::string> segments = absl::StrSplit(WithoutQuery(url).substr(origin.size()), '/');
  for (std::string& segment : segments) {
    std::vector<std::string> words = absl::StrSplit(segment, '.');
    const size_t spelled = segment.empty() ? 0 : spelling.SizeAt(segment);
    if (spelled > 0 && spelled == segment.size()) words = {"*"};
    std::ranges::replace_if(
        words, [&](const std::string& word) { return word == typed || MayComeFromKeys(word); }, "*");
    segment = absl::StrJoin(words, ".");
  }
  return absl::StrCat(origin, absl::StrJoin(segments, "/"));
}

void Withhold(Message& message, absl::string_view typed) {
  message.withheld = true;
  message.exchange.set_url(WithheldUrl(message.exchange.url(), typed));
  message.exchange.clear_tokens();
  if (!message.request_body.empty()) message.request_body = kWithheld;
  const auto may_tell = [](const v1::HttpHeader& header) {
    return !absl::EqualsIgnoreCase(header.name(), "content-type") &&
           !absl::StartsWithIgnoreCase(header.name(), "access-control-");
  };
  Headers& headers = *message.exchange.mutable_request_headers();
  headers.erase(std::remove_if(headers.begin(), headers.end(), may_tell), headers.end());
}

std::string WithoutEcho(std::string response, const std::optional<Secrets::Replacement>& prefix) {
  if (!prefix) return response;
  const Spelling spelling(prefix->text);
  const bool is_number = std::ranges::all_of(prefix->text, absl::ascii_isdigit);
  for (size_t at = 0; at < response.size(); ++at) {
    const absl::string_view before = absl::string_view(response).substr(0, at);
    const size_t size = spelling.SizeAt(absl::string_view(response).substr(at));
    if (size == 0) continue;
    // A number that is not in quotes is more likely the server's own, such as a score.
    const absl::string_view after = absl::string_view(response).substr(at + size);
    const bool is_echo = is_number ? absl::EndsWith(before, "\"") && IsWholeValue(before, after)
                                   : IsWholeValue(before, after) || (size > 3 && IsWholeWord(before, after));
    if (is_echo) response.replace(at, size, prefix->stand_in);
  }
  return response;
}

}  // namespace retake
