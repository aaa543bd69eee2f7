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
#include "harness/page/dialogs.h"
#include "recorder/format.h"

namespace retake {
namespace {

// A larger body goes to the page unseen. CDP carries it in base64, in messages of at most 100 MiB.
constexpr size_t kMaxBodySize = size_t{64} << 20;
// Tells js/runtime/streams.js to relay the body.
constexpr char kStreamHeader[] = "x-retake-stream";

// Whether a script may be reading the response piece by piece, and it may never end.
bool IsStreamed(const Request& request, const v1::Exchange& exchange) {
  const std::string type = absl::AsciiStrToLower(HeaderValue(exchange.response_headers(), "content-type"));
  const auto has = [&](const char* part) { return absl::StrContains(type, part); };
  if (request.type != "Fetch" || exchange.status() != 200 || exchange.method() == "HEAD") return false;
  if ((has("stream") && !has("octet")) || has("/jsonl") || has("/json-seq")) return true;
  const bool whole =
      has("/json") || has("+json") || has("html") || has("script") || has("css") || has("image/") || has("wasm");
  return !whole && HeaderValue(exchange.response_headers(), "content-length").empty();
}

// Such an image has a clock of its own, which Blink rounds at random and which CDP cannot reach.
bool IsAnimatedSvgImage(const Message& message) {
  return message.exchange.resource_type() == "Image" &&
         absl::StrContains(HeaderValue(message.exchange.response_headers(), "content-type"), "svg") &&
         (absl::StrContains(message.response_body, "<animate") ||
          absl::StrContains(message.response_body, "@keyframes"));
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

JsonArray HeaderList(const Request& request, const v1::Exchange& exchange) {
  JsonArray list;
  const auto add = [&](const std::string& name, const std::string& value) {
    list.push_back(JsonObject{{"name", name}, {"value", value}});
  };
  for (const v1::HttpHeader& header : exchange.response_headers()) {
    // The browser has a server's cookies already. No script can read a hidden one, and no server may get it.
    if (!absl::EqualsIgnoreCase(header.name(), "set-cookie") ||
        (request.hop->route != Sources::kLive && !IsHiddenCookie(header.value()))) {
      add(header.name(), header.value());
    }
  }
  if (exchange.body_state() == v1::BODY_STATE_STREAMED) {
    add(kStreamHeader, request.id);
    add("Access-Control-Expose-Headers", kStreamHeader);
  }
  return list;
}

}  // namespace

void Answers::Begin(Request& request, const cdp::SessionId& session, const Json& paused) {
  const Json sent = paused["request"];
  Hop& hop = request.hop.emplace(Hop{session, paused["requestId"].text()});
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
    request.bypasses_gate = hop.shelved = hop.opened = hop.answered = true;
  } else if (hop.route == Sources::kLive) {
    Send(hop);
  }
}

Sources::Route Answers::RouteOf(const Hop& hop) const {
  const Sources::Route route = sources_.RouteOf(hop.url);
  return route == Sources::kLive && hop.has_stand_in ? Sources::kBlocked : route;
}

void Answers::Send(Hop& hop) {
  hop.route = Sources::kLive;
  JsonObject params{{"requestId", hop.fetch_id}, {"interceptResponse", true}};
  // These hold for one hop, so a redirect does not carry them to another origin.
  if (const Headers& extra = sources_.access().HeadersFor(hop.url); !extra.empty()) {
    for (const v1::HttpHeader& header : extra) RemoveHeader(hop.headers, header.name());
    hop.headers.MergeFrom(extra);
    JsonArray& list = params["headers"].emplace_array();
    for (const v1::HttpHeader& header : hop.headers)
      list.push_back(JsonObject{{"name", header.name()}, {"value", header.value()}});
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
  if (std::exchange(hop.opened, true)) return;
  v1::Exchange& exchange = hop.message.exchange;
  sources_.recorder().Open(hop.message, request.typed_secret);
  exchange.set_sent_tick(request.announced ? request.sent_at : context_.page_time());
  // A preflight or a worker's script is announced before its pause in one run, and after it in another.
  if (IsPreflight(exchange)) {
    exchange.set_resource_type("Preflight");
  } else if (request.announced && exchange.resource_type() != "Other") {
    exchange.set_resource_type(request.type);
  }
  if (hop.route == Sources::kLive) return;

  hop.route = RouteOf(hop);
  hop.answered = hop.route != Sources::kLive;
  if (hop.route == Sources::kLive) return Send(hop);
  if (hop.route == Sources::kBlocked) return exchange.set_failure("BlockedByClient");
  if (hop.route == Sources::kFolder) return AnswerFromFolder(sources_.options().served_folder, hop.message);
  absl::StatusOr<TapePlayer::Played> played =
      sources_.player().Answer(hop.message, /*counts_repeats=*/context_.is_virtual());
  if (!played.ok()) return context_.cdp.Fail(played.status());
  hop.played = *std::move(played);
  hop.answered = hop.played.recorded == nullptr || hop.played.recorded->has_delivered_tick();
}

void Answers::ReceiveHead(Hop& hop, const Json& paused) {
  v1::Exchange& exchange = hop.message.exchange;
  exchange.set_failure(paused["responseErrorReason"].text());
  exchange.set_status(paused["responseStatusCode"].integer());
  exchange.set_status_text(paused["responseStatusText"].text());
  for (const Json& header : paused["responseHeaders"].items()) {
    AddHeader(*exchange.mutable_response_headers(), header["name"].view(), header["value"].view());
  }
  hop.unread = true;
}

void Answers::ReadBody(const std::shared_ptr<Request>& request, const std::function<void()>& done) {
  Hop& hop = *request->hop;
  v1::Exchange& exchange = hop.message.exchange;
  hop.unread = false;
  size_t length = 0;
  const bool huge =
      absl::SimpleAtoi(HeaderValue(exchange.response_headers(), "content-length"), &length) && length > kMaxBodySize;
  if (huge || hop.message.is_download()) {
    exchange.set_body_state(v1::BODY_STATE_OMITTED);
  } else if (IsStreamed(*request, exchange)) {
    exchange.set_body_state(v1::BODY_STATE_STREAMED);
  }
  // The body is stored and handed over decoded.
  RemoveHeader(*exchange.mutable_response_headers(), "content-encoding");
  if (!exchange.failure().empty() || hop.message.is_redirect() || exchange.body_state() != v1::BODY_STATE_UNSPECIFIED) {
    hop.answered = true;
    return done();
  }
  const auto keep = [request, done, fetch_id = hop.fetch_id](const absl::StatusOr<Json>& read) {
    if (!request->hop || request->hop->fetch_id != fetch_id || request->hop->answered) return;
    Message& message = request->hop->message;
    if (read.ok())
      message.response_body = (*read)["base64Encoded"].boolean() ? (*read)["body"].bytes() : (*read)["body"].text();
    if (!read.ok() || message.response_body.size() > kMaxBodySize) {
      message.response_body.clear();
      message.exchange.set_failure(read.ok() ? "BlockedByResponse" : "ConnectionClosed");
    }
    request->hop->answered = true;
    done();
  };
  context_.cdp.Post(hop.session, "Fetch.getResponseBody", {{"requestId", hop.fetch_id}}, keep);
}

void Answers::Reroute(Request& request) {
  Hop& hop = *request.hop;
  if (hop.route == Sources::kTape && hop.opened && !hop.answered && RouteOf(hop) == Sources::kLive) {
    hop.played = {};
    Send(hop);
  }
}

bool Answers::Deliver(Request& request) {
  Hop& hop = *request.hop;
  v1::Exchange& exchange = hop.message.exchange;
  hop.delivered = true;
  exchange.set_delivered_tick(context_.page_time());
  JsonObject params{{"requestId", hop.fetch_id}};
  const auto unless_taken = [this, key = ReadingKey(request.id)](const absl::StatusOr<Json>& result) {
    if (!result.ok()) context_.expected.Meet(key);
  };

  if (!exchange.failure().empty()) {
    // CDP has names for few failures. The browser tells the page's listeners the true name of one that goes through.
    const bool unnamed = hop.route == Sources::kLive && exchange.failure() == "Failed";
    if (!unnamed) params["errorReason"] = exchange.failure();
    context_.cdp.Post(hop.session, unnamed ? "Fetch.continueRequest" : "Fetch.failRequest", std::move(params),
                      unless_taken);
    return !unnamed || !request.announced;
  }
  if (hop.message.is_download()) context_.expected.Add(kExpectedDownload, "a download to begin", absl::Seconds(2));
  std::optional<v1::Exchange> seekable;
  if (IsHeldMedia(hop) && IsWholeFile(hop.message)) {
    shelf_.Keep(hop.url, hop.message);
    seekable = RangeHead(hop.message, 0);
  }
  const v1::Exchange& head = seekable ? *seekable : exchange;
  params["responseCode"] = head.status();
  params["responsePhrase"] = exchange.status_text().empty() ? " " : exchange.status_text();
  params["responseHeaders"] = HeaderList(request, head);
  const bool unseen = hop.route == Sources::kLive && exchange.body_state() != v1::BODY_STATE_UNSPECIFIED;
  if (!unseen) params["body"] = absl::Base64Escape(hop.message.response_body);
  context_.cdp.Post(hop.session, unseen ? "Fetch.continueResponse" : "Fetch.fulfillRequest", std::move(params),
                    unless_taken);
  return true;
}

void Answers::Conclude(Request& request) {
  Hop& hop = *request.hop;
  if (hop.shelved) return;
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
  Report(hop);
}

void Answers::Tape(const Hop& hop) {
  const auto writing = context_.timer.During(StepTimer::kWrite);
  sources_.recorder().Write(hop.message);
}

void Answers::Report(const Hop& hop) {
  Journal& journal = context_.journal;
  const v1::Exchange& exchange = hop.message.exchange;
  const std::string label = absl::StrCat(exchange.method(), " ", Shorten(exchange.url(), 300));
  if (exchange.failure() == "BlockedByClient") {
    const char* why = hop.has_stand_in && sources_.RouteOf(hop.url) == Sources::kLive
                          ? " was kept from its server, since it may hold a stand-in for a secret or a token"
                          : " is not allowed";
    journal.Note(v1::EVENT_KIND_BLOCKED, absl::StrCat(label, why), exchange.url());
  } else if (const std::optional<v1::Event>& notice = hop.played.notice) {
    journal.Note(notice->kind(), notice->text(), exchange.url());
  }
  if (exchange.body_state() == v1::BODY_STATE_OMITTED && !hop.message.is_download()) {
    journal.NoteNotHeld(absl::StrCat(label, ", whose body is larger than ", FormatBytes(kMaxBodySize)));
  }
  if (context_.is_virtual() && IsAnimatedSvgImage(hop.message))
    journal.NoteNotHeld("the edges in an animated SVG image");

  v1::RequestSummary summary;
  summary.set_number(exchange.number());
  summary.set_method(exchange.method());
  summary.set_url(exchange.url());
  summary.set_status(exchange.status());
  summary.set_failure(exchange.net_error());
  summary.set_resource_type(exchange.resource_type());
  summary.set_body_size(hop.message.response_body.size());
  if (exchange.resource_type() == "Script" || exchange.resource_type() == "Stylesheet") {
    summary.set_code_digest(BlobId(hop.message.response_body));
  }
  summary.set_duration_ms(absl::ToDoubleMilliseconds(absl::Now() - hop.paused_at));
  journal.Add(std::move(summary));
  if ((exchange.failure().empty() && exchange.status() < 400) || (hop.played.excused && hop.played.recorded == nullptr))
    return;

  v1::LogEntry entry;
  entry.set_level(v1::LOG_LEVEL_ERROR);
  entry.set_source(v1::LOG_SOURCE_NETWORK);
  entry.set_url(exchange.url());
  const std::string cause =
      exchange.status() > 0 ? absl::StrCat(exchange.status(), " ", exchange.status_text()) : exchange.net_error();
  entry.set_text(absl::StrCat(label, " failed: ", absl::StripTrailingAsciiWhitespace(cause)));
  journal.Log(std::move(entry));
}

}  // namespace retake
