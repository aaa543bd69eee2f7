#include "replay/given_secrets.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/text.h"
#include "harness/network/network_options.h"
#include "harness/network/url.h"

namespace retake {
namespace {

// Such a request is for a file, and carries nothing that was typed.
bool IsForFile(const v1::Exchange& exchange) {
  const std::string& type = exchange.resource_type();
  return type == "Script" || type == "Stylesheet" || type == "Image" || type == "Font" || type == "Media";
}

}  // namespace

absl::Status CheckGivenSecrets(const Recording& recording, size_t steps, const std::vector<std::string>& given,
                               absl::FunctionRef<bool(absl::string_view url)> is_live, bool goes_on) {
  // The step that first enters each secret.
  std::vector<uint32_t> entered_at;
  uint32_t count = 0;
  bool has_credentials = false;
  for (size_t index = 0; index < steps; ++index) {
    const v1::Step& step = recording.steps()[index];
    for (const v1::StandIn& place : step.action().stand_ins()) {
      if (place.number() > count) entered_at.push_back(step.index());
      count = std::max(count, place.number());
      has_credentials = has_credentials || step.action().has_launch();
    }
  }
  if (std::ranges::count(given, "") > 0) return absl::InvalidArgumentError("a secret cannot be empty");
  if (given.size() >= count) return absl::OkStatus();
  const std::string secrets =
      absl::StrCat("the run enters ", CountOf(count, "secret"), ", at step", entered_at.size() > 1 ? "s " : " ",
                   Shorten(absl::StrJoin(entered_at, ", "), 100));
  if (!given.empty()) return absl::InvalidArgumentError(absl::StrCat(secrets, "; give each, in that order"));

  const auto reaches_server = [&](absl::string_view url) { return OriginOf(url) != kServedOrigin && is_live(url); };
  const auto exposes = [&](const v1::Exchange& exchange) {
    return reaches_server(exchange.url()) &&
           (goes_on || has_credentials || (exchange.step() >= entered_at.front() && !IsForFile(exchange)));
  };
  const auto connects = [&](const v1::StreamEvent& event) {
    return event.kind() == v1::STREAM_EVENT_KIND_CONNECT && reaches_server(event.data());
  };
  if (std::ranges::none_of(recording.exchanges(), exposes) &&
      std::ranges::none_of(recording.stream_events(), connects)) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(
      absl::StrCat(secrets,
                   ". The transcript has only stand-ins, which no server may get: name a variable for each with "
                   "--secret VAR, or give `secrets` over gRPC or `secret_names` over MCP"));
}

}  // namespace retake
