#include "harness/network/mocks.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "harness/network/url.h"

namespace retake {

bool MatchesRequest(absl::string_view pattern, absl::string_view method, absl::string_view url) {
  pattern = absl::StripAsciiWhitespace(pattern);
  const absl::string_view first = pattern.substr(0, pattern.find(' '));
  if (first.size() < pattern.size() && std::ranges::all_of(first, absl::ascii_isalpha)) {
    if (!absl::EqualsIgnoreCase(first, method)) return false;
    pattern = absl::StripAsciiWhitespace(pattern.substr(first.size()));
  }
  return MatchesAnyUrl(url, {std::string(pattern)});
}

void AnswerFromMock(const v1::Mock& mock, Message& message) {
  v1::Exchange& exchange = message.exchange;
  exchange.set_mocked(true);
  Headers& headers = *exchange.mutable_response_headers();
  const auto unless_given = [&](absl::string_view name, const std::string& value) {
    if (!value.empty() && HeaderValue(headers, name).empty()) AddHeader(headers, name, value);
  };
  const auto asked = [&](const char* name) { return std::string(HeaderValue(exchange.request_headers(), name)); };
  if (IsPreflight(exchange)) {
    exchange.set_status(204);
    unless_given("Access-Control-Allow-Methods", asked("access-control-request-method"));
    unless_given("Access-Control-Allow-Headers", asked("access-control-request-headers"));
    unless_given("Access-Control-Max-Age", "0");
  } else if (mock.fail()) {
    return exchange.set_failure("ConnectionReset");
  } else {
    exchange.set_status(mock.status() == 0 ? 200 : mock.status());
    headers = mock.headers();
    if (exchange.method() != "HEAD") message.response_body = mock.body();
    unless_given("Content-Length", absl::StrCat(mock.body().size()));
  }
  exchange.set_status_text(ReasonPhrase(exchange.status()));
  if (asked("origin").empty()) return;
  unless_given("Access-Control-Allow-Origin", asked("origin"));
  unless_given("Access-Control-Allow-Credentials", "true");
  const auto name_of = [](std::string* out, const v1::HttpHeader& header) { out->append(header.name()); };
  unless_given("Access-Control-Expose-Headers", absl::StrJoin(mock.headers(), ", ", name_of));
}

Mocks::Mocks(const v1::Settings& settings) : offline_(settings.offline()), latency_ms_(settings.latency_ms()) {
  for (const v1::Mock& mock : settings.mocks()) entries_.push_back({mock});
}

void Mocks::Change(const v1::ChangeNetwork& change) {
  if (change.reset()) {
    ++resets_;
    for (Entry& entry : entries_) entry.dropped = true;
  }
  auto next = entries_.begin();
  for (const v1::Mock& mock : change.mocks()) next = entries_.insert(next, {mock}) + 1;
  if (change.has_offline()) offline_ = change.offline();
  if (change.has_latency_ms()) latency_ms_ = change.latency_ms();
}

bool Mocks::Entry::Matches(const v1::Exchange& request) const {
  if (dropped || (mock.times() > 0 && matched >= mock.skip() + uint64_t{mock.times()})) return false;
  const absl::string_view announced = HeaderValue(request.request_headers(), "access-control-request-method");
  return MatchesRequest(mock.request(), announced.empty() ? request.method() : announced, request.url());
}

bool Mocks::Watches(const v1::Exchange& request) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) { return entry.Matches(request); });
}

std::optional<v1::Mock> Mocks::Take(const v1::Exchange& request) {
  std::optional<v1::Mock> answer;
  std::optional<v1::Mock> timing;
  for (Entry& entry : entries_) {
    std::optional<v1::Mock>& part = MakesAnswer(entry.mock) ? answer : timing;
    if (part || !entry.Matches(request)) continue;
    if (!IsPreflight(request)) ++entry.matched;
    if (entry.matched + (IsPreflight(request) ? 1 : 0) > entry.mock.skip()) part = entry.mock;
  }
  if (!answer || !timing) return answer ? answer : timing;
  answer->set_delay_ms(std::max(answer->delay_ms(), timing->delay_ms()));
  answer->set_after(timing->after());
  answer->set_held_steps(timing->held_steps());
  return answer;
}

bool Mocks::has_ordered() const {
  return std::ranges::any_of(entries_, [](const Entry& entry) { return !entry.mock.after().empty(); });
}

std::vector<std::string> Mocks::Unused() const {
  std::vector<std::string> unused;
  for (const Entry& entry : entries_) {
    if (entry.matched <= entry.mock.skip()) unused.push_back(entry.mock.request());
  }
  return unused;
}

}  // namespace retake
