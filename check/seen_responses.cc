#include "check/seen_responses.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "base/text.h"
#include "check/refetch.h"
#include "harness/network/folder.h"
#include "harness/network/http.h"
#include "harness/network/url.h"
#include "harness/proxy/routes.h"
#include "recorder/format.h"

namespace retake {
namespace {

constexpr char kFixedSite[] = "http://site.invalid";
// A server that has become slower than this may be too slow for the flow.
constexpr absl::Duration kRefetchTimeout = absl::Seconds(5);

// Headers that belong to the connection, or to the moment, and not to the request or its answer.
bool IsIncidental(const std::string& lower_name) {
  static const std::set<std::string> kNames = absl::StrSplit(
      "accept-encoding age alt-svc cf-cache-status cf-ray connection content-encoding content-length date expires host "
      "keep-alive proxy-connection server-timing transfer-encoding vary via x-cache x-request-id x-runtime",
      ' ');
  return lower_name.starts_with(':') || kNames.contains(lower_name);
}

bool IsFromFolder(absl::string_view url, const FlowPlan& plan) {
  return !plan.session.network.served_folder.empty() && OriginOf(url) == kServedOrigin;
}

bool IsFromTape(absl::string_view url, const FlowPlan& plan) {
  const NetworkOptions& network = plan.session.network;
  return network.tape && (network.taped_globs.empty() || MatchesAnyUrl(url, network.taped_globs));
}

bool IsBlocked(absl::string_view url, const FlowPlan& plan) {
  const std::vector<std::string>& allowed = plan.session.network.allowed_hosts;
  const std::string host = HostOf(url);
  return !allowed.empty() && !host.empty() && !IsFromFolder(url, plan) &&
         std::ranges::none_of(allowed, [&](const std::string& glob) { return MatchesGlob(host, glob); });
}

std::string DigestOfResponse(const v1::Exchange& exchange, absl::string_view body_id, const Flow& flow,
                             const FlowPlan& plan) {
  // No script can read the headers of these, so a file that was only written again has not changed.
  static const std::set<std::string> kUnreadable = {"Script", "Stylesheet", "Image", "Font"};
  const bool is_file = IsFromFolder(exchange.url(), plan);
  std::multiset<std::string> lines;
  for (const v1::HttpHeader& header : exchange.response_headers()) {
    const std::string name = absl::AsciiStrToLower(header.name());
    if (is_file ? name != "content-type" && name != "location" : IsIncidental(name)) continue;
    if ((name == "etag" || name == "last-modified") && kUnreadable.contains(exchange.resource_type())) continue;
    lines.insert(absl::StrCat(name, ": ", WithFixedSite(header.value(), flow, plan)));
  }
  return BlobId(absl::StrCat(exchange.status(), "\n", absl::StrJoin(lines, "\n"), "\n", body_id));
}

// Why the answer to a live request cannot be had again. Null if it can.
const char* ObstacleToRefetch(const v1::Exchange& exchange, const FlowPlan& plan) {
  const auto has_headers = [](const v1::Action& action) { return !action.launch().settings().extra_headers().empty(); };
  if (IsWrite(exchange)) return "it writes to a live server";
  if (!SchemeOf(exchange.url()).starts_with("http")) return "it opens a URL that is not http or https";
  if (!exchange.tokens().empty() || !plan.session.known_secrets.empty() ||
      std::ranges::any_of(plan.actions, has_headers)) {
    return "it sends a cookie, a credential or its own headers to a live server";
  }
  if (Routes::NeedChromium(plan.session.browser.flags)) return "only the browser can reach its servers";
  return nullptr;
}

absl::Status AlwaysRuns(absl::string_view reason, absl::string_view url, const TokenReplacer& tokens) {
  return absl::FailedPreconditionError(absl::StrCat(reason, ": ", Shorten(tokens.Replace(WithoutQuery(url)), 200)));
}

}  // namespace

std::string WithFixedSite(absl::string_view text, const Flow& flow, const FlowPlan& plan) {
  const absl::string_view site = OriginOf(plan.base_url);
  return flow.run.empty() || site.empty() ? std::string(text) : MoveOrigin(text, site, kFixedSite);
}

absl::Status NoteResponses(const Recording& recording, const TokenReplacer& tokens, const Flow& flow,
                           const FlowPlan& plan, v1::Pass& pass) {
  for (const v1::Exchange& exchange : recording.exchanges()) {
    const std::string& url = exchange.url();
    if (exchange.mocked() || IsFromTape(url, plan) || IsBlocked(url, plan)) continue;
    const bool is_live = !IsFromFolder(url, plan);
    if (const char* obstacle = is_live ? ObstacleToRefetch(exchange, plan) : nullptr) {
      return AlwaysRuns(obstacle, url, tokens);
    }
    if (exchange.status() == 0 || !exchange.failure().empty() || exchange.late() ||
        exchange.body_state() != v1::BODY_STATE_UNSPECIFIED) {
      return AlwaysRuns("a response failed, came late, was streamed or was a download", url, tokens);
    }
    v1::SeenResponse& seen = *pass.add_responses();
    seen.set_method(exchange.method());
    seen.set_url(WithFixedSite(url, flow, plan));
    seen.set_resource_type(exchange.resource_type());
    seen.set_digest(DigestOfResponse(exchange, exchange.response_body_id(), flow, plan));
    for (const v1::HttpHeader& header : exchange.request_headers()) {
      const std::string name = absl::AsciiStrToLower(header.name());
      if (is_live ? IsIncidental(name) : name != "accept") continue;
      AddHeader(*seen.mutable_request_headers(), name, WithFixedSite(header.value(), flow, plan));
    }
    v1::SeenResponse shareable = seen;
    tokens.ReplaceIn(shareable);
    if (shareable.SerializeAsString() != seen.SerializeAsString()) {
      return AlwaysRuns("a request holds a token", url, tokens);
    }
  }
  for (const v1::StreamEvent& event : recording.stream_events()) {
    if (event.kind() != v1::STREAM_EVENT_KIND_CONNECT || event.exchange() != 0) continue;
    if (!IsFromTape(event.data(), plan)) return AlwaysRuns("it opens a live connection", event.data(), tokens);
  }
  return absl::OkStatus();
}

bool ResponsesAreUnchanged(const v1::Pass& pass, const Flow& flow, const FlowPlan& plan) {
  const auto is_unchanged = [&](const v1::SeenResponse& seen, const Message& now) {
    const std::string body_id = now.response_body.empty() ? "" : BlobId(now.response_body);
    return DigestOfResponse(now.exchange, body_id, flow, plan) == seen.digest();
  };
  std::vector<const v1::SeenResponse*> live;
  std::vector<Message> requests;
  for (const v1::SeenResponse& seen : pass.responses()) {
    Message message;
    message.exchange.set_method(seen.method());
    message.exchange.set_url(seen.url());
    message.exchange.set_resource_type(seen.resource_type());
    *message.exchange.mutable_request_headers() = seen.request_headers();
    RewriteTexts(message.exchange,
                 [&](absl::string_view text) { return MoveOrigin(text, kFixedSite, OriginOf(plan.base_url)); });
    if (IsFromFolder(message.exchange.url(), plan)) {
      AnswerFromFolder(plan.session.network, message);
      if (!is_unchanged(seen, message)) return false;
    } else {
      if (IsWrite(message.exchange) || IsBlocked(message.exchange.url(), plan)) return false;
      live.push_back(&seen);
      requests.push_back(std::move(message));
    }
  }
  const auto trusts_all = [](const v1::Action& action) {
    return !action.has_launch() || action.launch().settings().ignore_certificate_errors();
  };
  return Refetch(std::move(requests),
                 {.timeout = kRefetchTimeout,
                  .ignore_certificate_errors = std::ranges::all_of(plan.actions, trusts_all),
                  .browser_flags = plan.session.browser.flags,
                  .stop = plan.stop},
                 [&](size_t place, const Message& now) { return is_unchanged(*live[place], now); });
}

}  // namespace retake
