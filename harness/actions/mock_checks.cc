#include "harness/actions/mock_checks.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include "harness/actions/checks.h"
#include "harness/network/mocks.h"
#include "recorder/describe.h"

namespace retake {
namespace {

constexpr size_t kMaxPatternSize = 8192;
constexpr int kMaxMocks = 10'000;

}  // namespace

absl::Status CheckUrlPattern(absl::string_view pattern) {
  RETURN_IF_ERROR(CheckSize(pattern.size(), kMaxPatternSize, "the URL's pattern"));
  const absl::string_view start = pattern.substr(0, pattern.find('/'));
  const bool has_scheme = absl::EndsWith(start, ":") || absl::StartsWith(start, "about:") ||
                          absl::StartsWith(start, "data:") || absl::StartsWith(start, "blob:");
  const bool may_have_scheme =
      absl::StartsWith(start, "*") || (absl::StartsWith(start, "http") && absl::StrContains(start, '*'));
  return Require(absl::StartsWith(pattern, "/") || has_scheme || may_have_scheme, "no URL can match ", Quote(pattern),
                 "; begin it with /, * or a scheme such as https://");
}

absl::Status CheckRequestPattern(absl::string_view pattern) {
  pattern = absl::StripAsciiWhitespace(pattern);
  RETURN_IF_ERROR(Require(!pattern.empty(), "a request is an optional method and a URL, such as GET /api/orders*"));
  const absl::string_view method = pattern.substr(0, pattern.find(' '));
  if (method.size() < pattern.size() && std::ranges::all_of(method, absl::ascii_isalpha))
    pattern = absl::StripAsciiWhitespace(pattern.substr(method.size()));
  RETURN_IF_ERROR(Require(!absl::StrContains(pattern, ' '), "no request can match ", Quote(pattern),
                          "; it takes one method, and a space in a URL is %20"));
  return CheckUrlPattern(pattern);
}

absl::Status CheckMock(const v1::Mock& mock) {
  RETURN_IF_ERROR(Require(!mock.request().empty(), "a mock needs a request, such as GET /api/orders*"));
  RETURN_IF_ERROR(CheckRequestPattern(mock.request()));
  if (!mock.after().empty()) RETURN_IF_ERROR(CheckRequestPattern(mock.after()));
  RETURN_IF_ERROR(Require(mock.status() == 0 || (mock.status() >= 200 && mock.status() <= 599),
                          "a mock's status must be from 200 to 599"));
  for (const v1::HttpHeader& header : mock.headers()) RETURN_IF_ERROR(CheckHeader(header));
  const bool responds = mock.status() != 0 || mock.has_body();
  RETURN_IF_ERROR(Require(int{responds} + int{mock.fail()} + int{mock.never()} <= 1,
                          "a mock has a response, or fail, or never, and only one of them"));
  RETURN_IF_ERROR(Require(responds || mock.headers().empty(), "a mock's headers need a status or a body"));
  const bool allows_body = mock.status() != 204 && mock.status() != 205 && mock.status() != 304;
  RETURN_IF_ERROR(Require(allows_body || mock.body().empty(), "a response of status ", mock.status(), " has no body"));
  const bool waits = mock.delay_ms() > 0 || !mock.after().empty() || mock.held_steps() > 0;
  RETURN_IF_ERROR(
      Require(!mock.never() || !waits, "a mock that is never answered takes no delay, after or held_steps"));
  RETURN_IF_ERROR(Require(MakesAnswer(mock) || waits,
                          "this mock changes nothing; give it a status, a body, fail, never or a delay"));
  return Require(mock.delay_ms() <= kMaxWaitMs, "a mock's delay may be at most 24 hours");
}

absl::Status CheckMocks(const google::protobuf::RepeatedPtrField<v1::Mock>& mocks) {
  RETURN_IF_ERROR(Require(mocks.size() <= kMaxMocks, "there are more than ", kMaxMocks, " mocks"));
  size_t size = 0;
  for (const v1::Mock& mock : mocks) {
    RETURN_IF_ERROR(CheckMock(mock));
    size += mock.ByteSizeLong();
  }
  return CheckSize(size, kMaxMocksSize, "the content of the mocks");
}

}  // namespace retake
