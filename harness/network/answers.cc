#include "harness/network/answers.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "base/text.h"
#include "harness/network/folder.h"
#include "harness/network/report.h"
#include "harness/network/url.h"
#include "harness/page/dialogs.h"

namespace retake {
namespace {

// A script's or a frame's response that takes longer than this after its head reaches the page piece by piece.
constexpr absl::Duration kStreamAfter = absl::Milliseconds(240);
constexpr size_t kMaxRemembered = 5000;
constexpr size_t kMaxRememberedBytes = size_t{32} << 20;

bool IsReadByScript(const v1::Exchange& exchange) {
  const std::string& type = exchange.resource_type();
  return type == "Fetch" || type == "XHR" || type == "EventSource";
}

// Without a proxy, only a response's head tells that it may never end.
bool LooksEndless(const v1::Exchange& exchange) {
  const std::string type = absl::AsciiStrToLower(HeaderValue(exchange.response_headers(), "content-type"));
  const auto has = [&](const char* part) { return absl::StrContains(type, part); };
  if (!IsReadByScript(exchange) || exchange.status() != 200 || exchange.method() == "HEAD") return false;
  if ((has("stream") && !has("octet")) || has("/jsonl") || has("/json-seq")) return true;
  const bool whole =
      has("/json") || has("+json") || has("html") || has("script") || has("css") || has("image/") || has("wasm");
  return !whole && HeaderValue(exchange.response_headers(), "content-length").empty();
}

// "ConnectionRefused" gives "net::ERR_CONNECTION_REFUSED".
std::string NetErrorOf(absl::string_view reason) {
  std::string name = "net::ERR";
  for (const char letter : reason) {
    if (absl::ascii_isupper(letter)) name += '_';
    name += absl::ascii_toupper(letter);
  }
  return name;
}

JsonArray HeaderList(const Headers& headers) {
  JsonArray list;
  for (const v1::HttpHeader& header : headers)
    list.push_back(JsonObject{{"name", header.name()}, {"value", header.value()}});
  return list;
}

// No script can read a hidden cookie, and no server may get it. Without `with_cookies`, the browser has them already.
Headers HeadersForBrowser(Headers headers, bool with_cookies) {
  const auto is_left_out = [&](const v1::HttpHeader& header) {
    return absl::EqualsIgnoreCase(header.name(), "set-cookie") && (!with_cookies || IsHiddenCookie(header.value()));
  };
  headers.erase(std::remove_if(headers.begin(), headers.end(), is_left_out), headers.end());
  return headers;
}

}  // namespace

Answers::Answers(PageContext& context, Tabs& tabs, Sources& sources, Lines& lines)
    : context_(context),
      tabs_(tabs),
      sources_(sources),
      lines_(lines),
      mocks_(context.settings),
      local_network_(context, tabs) {
  tabs.OnAttach([this](const Target& target) {
    if (mocks_.offline()) TellOffline(target.session);
  });
}

void Answers::ChangeNetwork(const v1::ChangeNetwork& change) {
  mocks_.Change(change);
  if (!change.has_offline()) return;
  for (const auto& [session, target] : tabs_.targets()) TellOffline(session);
}

void Answers::TellOffline(const cdp::SessionId& session) {
  context_.cdp.Post(
      session, "Network.overrideNetworkState",
      {{"offline", mocks_.offline()}, {"latency", 0}, {"downloadThroughput", -1}, {"uploadThroughput", -1}});
}

void Answers::Begin(Request& request, const cdp::SessionId& session, const Json& paused) {
  const Json sent = paused["request"];
  Hop& hop = request.hop.emplace(Hop{session, paused["requestId"].text(), paused["frameId"].text()});
  request.set_cookies.reset();
  hop.url = sent["url"].text();
  v1::Exchange& exchange = hop.message.exchange;
  exchange.set_method(sent["method"].text());
  exchange.set_url(hop.url);
  exchange.set_resource_type(paused["resourceType"].text());
  for (const auto& [name, value] : sent["headers"].members())
    AddHeader(*exchange.mutable_request_headers(), name, value.view());
  for (const Json& part : sent["postDataEntries"].items()) hop.message.request_body += part["bytes"].bytes();
  hop.headers = exchange.request_headers();
  hop.has_stand_in = sources_.MayCarryStandIn(hop.message);
  hop.route = RouteOf(hop);
  if (std::optional<Message> part =
          IsHeldMedia(hop) ? shelf_.Answer(hop.url, exchange, sought_at_ == context_.page_time()) : std::nullopt) {
    hop.message = *std::move(part);
    hop.route = Sources::kShelf;
    hop.state = Hop::kAnswered;
    request.delivery = Request::kAtOnce;
  }
}

Sources::Route Answers::RouteOf(const Hop& hop) const {
  const Sources::Route route = sources_.RouteOf(hop.url);
  return route == Sources::kLive && hop.has_stand_in ? Sources::kBlocked : route;
}

void Answers::SendAhead(Request& request) {
  const Hop& hop = *request.hop;
  if (hop.state != Hop::kPaused || hop.route != Sources::kLive || hop.is_open()) return;
  // The events of an upload come as it goes, and a mock counts its requests, so those must go at their turn.
  const bool may_be_watched = request.state == Request::kExpected && IsWrite(hop.message.exchange);
  if (!may_be_watched && !request.watches_upload && !mocks_.offline() && !mocks_.Watches(hop.message.exchange))
    Send(request);
}

Permit Answers::PermitFor(const Request& request) const {
  const Hop& hop = *request.hop;
  const v1::Exchange& exchange = hop.message.exchange;
  Permit permit{.live = hop.route == Sources::kLive, .is_document = exchange.resource_type() == "Document"};
  if (permit.live) {
    permit.public_only = local_network_.IsPublicOnly(hop.frame_id, hop.headers, permit.is_document);
    const bool is_for_tab = permit.is_document && std::ranges::count(tabs_.all(), hop.frame_id, &Tab::id) > 0;
    if (IsReadByScript(exchange) || permit.is_document)
      permit.stream_after = is_for_tab ? absl::Milliseconds(context_.settling.response_wait_ms()) : kStreamAfter;
  } else if (hop.is_streamed()) {
    permit.head = exchange;
    *permit.head.mutable_response_headers() = HeadersForBrowser(exchange.response_headers(), /*with_cookies=*/true);
  } else {
    permit.head.set_status(204);
  }
  return permit;
}

void Answers::Send(Request& request) {
  Hop& hop = *request.hop;
  hop.state = Hop::kSent;
  // These hold for one hop, so a redirect does not carry them to another origin.
  Headers extra = sources_.access().HeadersFor(hop.url);
  if (lines_.has_proxy() && hop.url.starts_with("http")) {
    hop.line = lines_.Open(PermitFor(request));
    AddHeader(extra, kTicketHeader, hop.line->ticket());
  }
  JsonObject params{{"requestId", hop.fetch_id}, {"interceptResponse", true}};
  if (!extra.empty()) {
    Headers headers = hop.headers;
    // The browser adds these two by its own rules, which it would drop if it were given them.
    for (const char* name : {"cookie", "referer"}) RemoveHeader(headers, name);
    for (const v1::HttpHeader& header : extra) RemoveHeader(headers, header.name());
    headers.MergeFrom(extra);
    params["headers"] = HeaderList(headers);
  }
  context_.cdp.Post(hop.session, "Fetch.continueRequest", std::move(params));
}

void Answers::Authenticate(const cdp::SessionId& session, const Json& asked) {
  const Json challenge = asked["authChallenge"];
  const v1::HttpCredentials* credentials =
      sources_.access().CredentialsFor(challenge["origin"].view(), /*is_proxy=*/challenge["source"].view() == "Proxy");
  JsonObject answer{{"response", "CancelAuth"}};
  // A second challenge says that they were wrong, and the page then gets the refusal.
  const std::string attempt = absl::StrCat(asked["requestId"].view(), " ", challenge["origin"].view());
  if (credentials != nullptr && authenticated_.insert(attempt).second) {
    answer = {
        {"response", "ProvideCredentials"}, {"username", credentials->user()}, {"password", credentials->password()}};
  }
  context_.cdp.Post(session, "Fetch.continueWithAuth",
                    {{"requestId", asked["requestId"].text()}, {"authChallengeResponse", std::move(answer)}});
}

void Answers::Open(Request& request) {
  Hop& hop = *request.hop;
  if (hop.is_open()) return;
  v1::Exchange& exchange = hop.message.exchange;
  sources_.recorder().Open(hop.message, request.typed_secret);
  if (launch_step_ == 0) launch_step_ = exchange.step();
  exchange.set_sent_tick(request.is_announced() ? request.sent_at : context_.page_time());
  // A preflight or a worker's script is announced before its pause in one run, and after it in another.
  if (IsPreflight(exchange)) {
    exchange.set_resource_type("Preflight");
  } else if (request.is_announced() && exchange.resource_type() != "Other") {
    exchange.set_resource_type(request.type);
  }
  Remember(hop.message);
  hop.hold = {.delay_ms = request.delivery == Request::kAtOnce ? 0 : mocks_.latency_ms(), .resets = mocks_.resets()};
  if (hop.state == Hop::kPaused) Choose(request);
}

void Answers::Remember(const Message& request) {
  sent_.push_back({.exchange = request.exchange, .request_body = request.request_body});
  sent_bytes_ += request.request_body.size();
  for (; sent_.size() > kMaxRemembered || (sent_bytes_ > kMaxRememberedBytes && sent_.size() > 1); sent_.pop_front())
    sent_bytes_ -= sent_.front().request_body.size();
}

void Answers::Choose(Request& request) {
  Hop& hop = *request.hop;
  v1::Exchange& exchange = hop.message.exchange;
  const std::optional<v1::Mock> mock = mocks_.Take(exchange);
  if (mock && !IsPreflight(exchange)) hop.hold.never = mock->never();
  if (mock && request.delivery != Request::kAtOnce) {
    if (mock->delay_ms() > 0) hop.hold.delay_ms = mock->delay_ms();
    if (!mock->after().empty() || mock->held_steps() > 0) hop.hold.last_step = exchange.step() + mock->held_steps();
    hop.hold.after = mock->after();
  }
  hop.route = (mock && MakesAnswer(*mock)) || IsCutOff(exchange) ? Sources::kMock : RouteOf(hop);
  if (hop.route == Sources::kLive) return Send(request);

  hop.state = Hop::kAnswered;
  if (hop.route == Sources::kBlocked) {
    exchange.set_failure("BlockedByClient");
  } else if (hop.route == Sources::kFolder) {
    AnswerFromFolder(sources_.options(), hop.message);
  } else if (hop.route == Sources::kTape) {
    if (absl::Status status = AnswerFromTape(hop); !status.ok()) return context_.cdp.Fail(std::move(status));
  } else if (mock && MakesAnswer(*mock)) {
    AnswerFromMock(*mock, hop.message);
  } else {
    exchange.set_failure("InternetDisconnected");
    exchange.set_mocked(true);
  }
  // CDP can give the page neither a body in pieces nor the progress of an upload.
  const bool needs_proxy = hop.is_streamed() || (request.watches_upload && exchange.failure().empty());
  if (hop.state == Hop::kAnswered && needs_proxy && lines_.has_proxy()) Send(request);
}

bool Answers::IsCutOff(const v1::Exchange& exchange) const {
  const bool loads_launch =
      exchange.step() == launch_step_ && !IsReadByScript(exchange) && !IsAside(exchange.resource_type());
  return mocks_.offline() && !loads_launch;
}

absl::Status Answers::AnswerFromTape(Hop& hop) {
  ASSIGN_OR_RETURN(hop.played, sources_.player().Answer(hop.message, /*counts_repeats=*/context_.is_virtual()));
  if (hop.played.recorded != nullptr && !hop.played.recorded->has_delivered_tick()) hop.state = Hop::kPaused;
  if (!hop.is_streamed() || lines_.has_proxy()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const TapePlayer::TapedStream stream,
                   sources_.player().TakeStream(hop.message.exchange.url(), hop.played.recorded));
  for (const v1::StreamEvent& event : stream.events) {
    if (event.kind() == v1::STREAM_EVENT_KIND_RECEIVE) hop.message.response_body += event.data();
  }
  hop.message.exchange.clear_body_state();
  return absl::OkStatus();
}

void Answers::ReceiveHead(Hop& hop, const Json& paused) {
  v1::Exchange& exchange = hop.message.exchange;
  hop.state = Hop::kAnswered;
  if (hop.route != Sources::kLive) return;
  exchange.set_failure(paused["responseErrorReason"].text());
  if (hop.line && hop.line->answer && (exchange.failure().empty() || !hop.line->answer->head.failure().empty())) {
    exchange.MergeFrom(hop.line->answer->head);
    hop.message.response_body = std::move(hop.line->answer->body);
    return;
  }
  exchange.set_status(paused["responseStatusCode"].integer());
  exchange.set_status_text(paused["responseStatusText"].text());
  for (const Json& header : paused["responseHeaders"].items()) {
    AddHeader(*exchange.mutable_response_headers(), header["name"].view(), header["value"].view());
  }
  // With a proxy, this is a failure or a redirect of the browser's own.
  if (!hop.line) hop.state = Hop::kHeadCame;
}

void Answers::ReadBody(const std::shared_ptr<Request>& request, const std::function<void()>& done) {
  Hop& hop = *request->hop;
  v1::Exchange& exchange = hop.message.exchange;
  hop.state = Hop::kSent;
  size_t length = 0;
  const bool huge =
      absl::SimpleAtoi(HeaderValue(exchange.response_headers(), "content-length"), &length) && length > kMaxBodySize;
  if (huge || hop.message.is_download()) {
    exchange.set_body_state(v1::BODY_STATE_OMITTED);
  } else if (LooksEndless(exchange)) {
    exchange.set_body_state(v1::BODY_STATE_STREAMED);
  }
  if (!exchange.failure().empty() || hop.message.is_redirect() || exchange.body_state() != v1::BODY_STATE_UNSPECIFIED) {
    hop.state = Hop::kAnswered;
    return done();
  }
  const auto keep = [request, done, fetch_id = hop.fetch_id](const absl::StatusOr<Json>& read) {
    if (!request->hop || request->hop->fetch_id != fetch_id || request->hop->state != Hop::kSent) return;
    Message& message = request->hop->message;
    if (read.ok())
      message.response_body = (*read)["base64Encoded"].boolean() ? (*read)["body"].bytes() : (*read)["body"].text();
    if (!read.ok() || message.response_body.size() > kMaxBodySize) {
      message.response_body.clear();
      message.exchange.set_failure(read.ok() ? "BlockedByResponse" : "ConnectionClosed");
    }
    request->hop->state = Hop::kAnswered;
    done();
  };
  context_.cdp.Post(hop.session, "Fetch.getResponseBody", {{"requestId", hop.fetch_id}}, keep);
}

void Answers::Reroute(Request& request) {
  Hop& hop = *request.hop;
  if (hop.route == Sources::kTape && hop.is_open() && hop.state == Hop::kPaused && RouteOf(hop) == Sources::kLive) {
    hop.played = {};
    hop.route = Sources::kLive;
    Send(request);
  }
}

bool Answers::Deliver(Request& request) {
  Hop& hop = *request.hop;
  v1::Exchange& exchange = hop.message.exchange;
  hop.state = Hop::kDelivered;
  exchange.set_delivered_tick(context_.page_time());
  JsonObject params{{"requestId", hop.fetch_id}};
  const auto unless_taken = [this, key = ReadingKey(request.id)](const absl::StatusOr<Json>& result) {
    if (!result.ok()) context_.expected.Meet(key);
  };

  if (!exchange.failure().empty()) {
    // CDP has names for few failures. The browser tells the page's listeners the true name of one that goes through.
    const bool unnamed = hop.route == Sources::kLive && exchange.failure() == "Failed" && exchange.net_error().empty();
    if (!unnamed) params["errorReason"] = exchange.failure();
    context_.cdp.Post(hop.session, unnamed ? "Fetch.continueRequest" : "Fetch.failRequest", std::move(params),
                      unless_taken);
    return !unnamed || !request.is_announced();
  }
  if (hop.message.is_download()) context_.expected.Add(kExpectedDownload, "a download to begin", absl::Seconds(2));
  NoteOrigin(hop);
  std::optional<v1::Exchange> seekable;
  if (IsHeldMedia(hop) && IsWholeFile(hop.message)) {
    shelf_.Keep(hop.url, hop.message);
    seekable = RangeHead(hop.message, 0);
  }
  if (hop.route == Sources::kLive && !lines_.has_proxy() && !seekable) {
    // Untouched, it keeps the address by which the browser guards the local network.
    context_.cdp.Post(hop.session, "Fetch.continueRequest", std::move(params), unless_taken);
    return true;
  }
  const v1::Exchange& head = seekable ? *seekable : exchange;
  const bool flows = hop.line && (hop.is_streamed() ||
                                  (hop.route == Sources::kLive && exchange.body_state() == v1::BODY_STATE_OMITTED));
  params["responseCode"] = head.status();
  params["responsePhrase"] = exchange.status_text().empty() ? " " : exchange.status_text();
  params["responseHeaders"] =
      HeaderList(HeadersForBrowser(head.response_headers(), /*with_cookies=*/hop.route != Sources::kLive && !flows));
  if (!flows) params["body"] = absl::Base64Escape(hop.message.response_body);
  context_.cdp.Post(hop.session, flows ? "Fetch.continueResponse" : "Fetch.fulfillRequest", std::move(params),
                    unless_taken);
  return true;
}

void Answers::NoteOrigin(const Hop& hop) {
  const v1::Exchange& exchange = hop.message.exchange;
  if (exchange.resource_type() != "Document" || hop.message.is_redirect()) return;
  local_network_.NoteDocument(hop.url, exchange.public_address());
  if (lines_.has_proxy() || hop.route == Sources::kLive || exchange.public_address()) return;
  // A document that Retake hands over has no address, so the browser takes it for a public one.
  for (const char* permission : {"loopback-network", "local-network", "local-network-access"}) {
    context_.cdp.Post("", "Browser.setPermission",
                      tabs_.InContext({{"permission", JsonObject{{"name", permission}}},
                                       {"setting", "granted"},
                                       {"origin", std::string(OriginOf(hop.url))}}));
  }
}

void Answers::Conclude(Request& request) {
  Hop& hop = *request.hop;
  if (hop.route == Sources::kShelf) return;
  v1::Exchange& exchange = hop.message.exchange;
  if (!exchange.failure().empty()) {
    exchange.clear_status();
    if (exchange.net_error().empty()) exchange.set_net_error(NetErrorOf(exchange.failure()));
  }
  if (hop.route == Sources::kLive && HeaderValue(exchange.response_headers(), "set-cookie").empty()) {
    const std::string cookies = request.set_cookies.value_or("");
    for (const absl::string_view cookie : absl::StrSplit(cookies, '\n', absl::SkipEmpty())) {
      AddHeader(*exchange.mutable_response_headers(), "Set-Cookie", cookie);
    }
  }
  Tape(hop);
  if (exchange.net_error() == kLocalNetworkError)
    local_network_.ReportBlocked(absl::StrCat(exchange.method(), " ", Shorten(exchange.url(), 300)), exchange.url());
  ReportHop(context_, sources_, hop);
}

void Answers::Tape(const Hop& hop) {
  const auto writing = context_.timer.During(StepTimer::kWrite);
  sources_.recorder().Write(hop.message);
}

}  // namespace retake
