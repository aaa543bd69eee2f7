#include "harness/network/requests.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "harness/network/url.h"
#include "harness/network/withholding.h"

namespace retake {
namespace {

// A request that has not been announced by then never will be, and something may be blocked on it.
constexpr absl::Duration kAnnouncementWait = absl::Seconds(1);
constexpr absl::Duration kCookieWait = absl::Milliseconds(250);

std::string SignatureOf(const Json& announcement) {
  const Json sent = announcement["request"];
  std::string signature = absl::StrCat(sent["method"].view(), " ", WithoutQuery(sent["url"].view()));
  for (const Json& frame : announcement["initiator"]["stack"]["callFrames"].items()) {
    if (frame["url"].view() == "retake-runtime") continue;
    absl::StrAppend(&signature, " ", frame["lineNumber"].integer(), ":", frame["columnNumber"].integer());
  }
  return signature;
}

int UrgencyOf(const Json& announcement) {
  if (announcement["type"].view() == "Document") return 0;
  return absl::EndsWith(announcement["request"]["initialPriority"].view(), "High") ? 1 : 2;
}

// The browser gives a low priority to a script that blocks nothing. From another site, that is such as an advert.
bool IsEssential(const Json& announcement) {
  const absl::string_view type = announcement["type"].view();
  const Json sent = announcement["request"];
  return (type == "Script" || type == "Stylesheet") &&
         (!absl::EndsWith(sent["initialPriority"].view(), "Low") ||
          OriginOf(sent["url"].view()) == OriginOf(announcement["documentURL"].view()));
}

}  // namespace

Requests::Requests(PageContext& context, Tabs& tabs, Runtime& runtime, Sources& sources, Lines& lines,
                   bool owns_browser)
    : context_(context),
      tabs_(tabs),
      runtime_(runtime),
      sources_(sources),
      secrets_(sources.secrets()),
      answers_(context, tabs, sources, lines),
      worker_answers_(context, runtime, open_, [this](auto& worker) { HurryWorker(worker); }) {
  cdp::Connection& cdp = context_.cdp;
  // Only the browser itself sees the scripts of service workers and nested workers. But it also sees the requests of
  // all its pages, and so serves only where they are all the session's.
  const JsonObject interception{{"handleAuthRequests", true}};
  if (owns_browser) cdp.Post("", "Fetch.enable", interception);
  tabs.OnAttach([&cdp, interception, owns_browser](const Target& target) {
    cdp.Post(target.session, "Network.enable",
             {{"maxTotalBufferSize", 0}, {"maxResourceBufferSize", 0}, {"maxPostDataSize", 1}});
    cdp.Post(target.session, "Network.setCacheDisabled", {{"cacheDisabled", true}});
    // A dedicated worker's requests pause in its tab's session.
    if (!owns_browser && target.kind != Target::kWorker) cdp.Post(target.session, "Fetch.enable", interception);
  });
  runtime.On("seek", [this](auto&, auto&) { answers_.NoteSeek(); });
  runtime.On("blockingRequest", [this](const World& from, auto&) { about_to_block_.insert(from.session); });
  runtime.On("watchedUpload", [this](const World& from, auto&) { about_to_upload_.insert(from.session); });
  cdp.On("Network.requestWillBeSent", [this](auto& session, auto& event) { Announce(session, event); });
  cdp.On("Fetch.requestPaused", [this](auto& session, auto& event) { Pause(session, event); });
  cdp.On("Network.loadingFinished", [this](auto& session, auto& event) { Finish(session, event); });
  cdp.On("Network.loadingFailed", [this](auto& session, auto& event) { Finish(session, event); });
  cdp.On("Network.responseReceived", [this](auto&, const Json& event) {
    const bool is_endless = event["response"]["fromServiceWorker"].boolean() &&
                            absl::StrContains(event["response"]["mimeType"].view(), "event-stream");
    if (is_endless) EndIf([&](const Request& request) { return request.id == event["requestId"].view(); });
  });
  cdp.On("Fetch.authRequired", [this](auto& session, auto& event) { answers_.Authenticate(session, event); });
  cdp.On("Network.responseReceivedExtraInfo", [this](auto&, const Json& event) {
    const auto found = open_.find(event["requestId"].text());
    if (found == open_.end() || answers_.has_proxy()) return;
    if (std::optional<Hop>& hop = found->second->hop)
      hop->message.exchange.set_public_address(event["resourceIPAddressSpace"].view() == "Public");
    std::string& cookies = found->second->set_cookies.emplace();
    for (const auto& [name, value] : event["headers"].members()) {
      if (absl::EqualsIgnoreCase(name, "set-cookie")) absl::StrAppend(&cookies, value.view(), "\n");
    }
    Progress(std::shared_ptr(found->second));
  });
  cdp.On("Emulation.virtualTimeBudgetExpired", [this](auto&, auto&) {
    for (const auto& [id, frame_id] : std::map(documents_)) {
      const auto found = open_.find(id);
      if (found != open_.end() && found->second->tab) Progress(std::shared_ptr(found->second));
    }
  });

  // The browser does not always say that the requests of a document which is gone have ended.
  cdp.On("Page.frameNavigated", [this](auto& session, const Json& event) {
    const Json frame = event["frame"];
    if (!frame["parentId"].exists() && tabs_.all().size() == 1) script_roots_.clear();
    EndIf([&](const Request& request) {
      const bool inside =
          frame["parentId"].exists() ? request.frame_id == frame["id"].view() : request.announcer == session;
      return inside && !request.tab && request.loader_id != frame["loaderId"].view();
    });
  });
  cdp.On("Page.frameDetached", [this](auto&, const Json& event) {
    if (event["reason"].view() == "swap") return;
    EndIf([&](const Request& request) { return request.frame_id == event["frameId"].view(); });
  });
  cdp.On("Target.detachedFromTarget", [this](auto&, auto&) {
    EndIf([&](const Request& request) { return request.is_announced() && tabs_.Find(request.announcer) == nullptr; });
  });
}

std::shared_ptr<Request> Requests::Get(absl::string_view id) {
  std::shared_ptr<Request>& request = open_[std::string(id)];
  if (!request)
    request = std::make_shared<Request>(
        Request{.id = std::string(id), .delivery = context_.is_virtual() ? Request::kInTurn : Request::kAwaited});
  return request;
}

void Requests::Announce(const cdp::SessionId& session, const Json& event) {
  const Json sent = event["request"];
  const std::string scheme = SchemeOf(sent["url"].view());
  // The browser forgets the type of an EventSource at a redirect.
  const auto earlier = event["redirectResponse"].exists() ? open_.find(event["requestId"].text()) : open_.end();
  const std::string type =
      earlier != open_.end() && !earlier->second->type.empty() ? earlier->second->type : event["type"].text();
  const bool blocks = type == "XHR" && about_to_block_.erase(session) > 0;
  const bool uploads = type == "XHR" && about_to_upload_.erase(session) > 0;
  const bool is_worker_script = event["loaderId"].view().empty() && type == "Script";
  if (scheme == "blob" && type != "Media" && type != "Other" && !is_worker_script) {
    context_.expected.Add(ReadingKey(event["requestId"].view()), "the page to read a blob: URL", absl::Seconds(2));
  }
  const Target* target = tabs_.Find(session);
  if (target == nullptr || (scheme != "http" && scheme != "https" && scheme != "file")) return;

  const std::shared_ptr<Request> request = Get(event["requestId"].view());
  context_.expected.Meet(ReadingKey(request->id));
  request->state = Request::kWaiting;
  request->watches_upload = request->watches_upload || uploads;
  request->announcer = session;
  request->frame_id = event["frameId"].text();
  request->loader_id = event["loaderId"].text();
  request->type = type;
  request->method = sent["method"].text();
  request->url = sent["url"].text();
  if (request->first_url.empty()) request->first_url = request->url;
  if (secrets_.typed() && type != "Preflight") request->typed_secret = secrets_.typed();
  const std::string url =
      request->typed_secret ? WithheldUrl(sent["url"].view(), request->typed_secret->text) : sent["url"].text();
  request->label = absl::StrCat(sent["method"].view(), " ", context_.journal.Clean(url, 300));
  request->essential = IsEssential(event);
  request->signature = SignatureOf(event);
  request->repeat_key = absl::StrCat(request->signature, " ", MeaningfulQuery(sent["url"].view()));
  request->sent_at = context_.page_time();
  request->order = {target->is_worker() ? target->name : "", UrgencyOf(event), ++announcements_, ""};
  if (type == "Script") PlaceScript(*request, event["initiator"]);

  if (type == "Document") documents_[request->id] = request->frame_id;
  if (type == "Document" && target->tab && request->frame_id == target->tab->id) {
    if (!request->tab) LimitDocument(request);
    request->tab = target->tab;
    context_.expected.Add(request->frame_id, "the page to load", absl::InfiniteDuration());
  } else if (type == "Document") {
    context_.expected.Meet(request->frame_id);
  }
  const bool is_scripts = type == "Fetch" || type == "XHR" || type == "EventSource";
  // A service worker passes on requests of every type.
  const bool in_step = target->kind == Target::kServiceWorker
                           ? !worker_answers_.IsHurried(session) && type != "Script"
                           : (target->kind == Target::kWorker ? is_scripts : !target->is_worker());
  const bool is_aside = IsAside(type) || is_worker_script;
  const bool is_later_part =
      type == "Media" && sent["headers"]["Range"].exists() && sent["headers"]["Range"].view() != "bytes=0-";
  const bool needs_no_turn = context_.is_virtual() ? blocks || !in_step || is_later_part : !target->tab;
  if (request->tab || is_aside || needs_no_turn) request->delivery = Request::kAtOnce;
  // A service worker gets a request at the tick at which it was sent.
  if (request->delivery == Request::kInTurn && is_scripts && !request->hop && tabs_.HasServiceWorker())
    context_.expected.AddUnreported(SendingKey(request->id), kAnnouncementWait);
  worker_answers_.Match();
  Progress(request);
}

// Modules run in the order of their imports, whichever comes first. So those of one script may arrive together, though
// the order in which they ask for further ones then varies.
void Requests::PlaceScript(Request& request, const Json& initiator) {
  const bool is_imported = initiator["type"].view() == "script" && !initiator["stack"].exists();
  const auto importer = script_roots_.find(std::pair(request.loader_id, initiator["url"].text()));
  if (is_imported && importer != script_roots_.end())
    request.order = {std::get<0>(request.order), 1, importer->second, request.url};
  script_roots_[{request.loader_id, request.url}] = std::get<2>(request.order);
}

bool Requests::IsWithServiceWorker(const Request& request) const {
  // On the real clock no worker tells of its answers.
  return context_.is_virtual() ? worker_answers_.IsTaken(request) : !request.hop && tabs_.HasServiceWorker();
}

bool Requests::IsWorkers(const Request& request) const {
  const Target* sender = tabs_.Find(request.announcer);
  return sender != nullptr && sender->kind == Target::kServiceWorker;
}

bool Requests::AwaitsTabsDocument() const {
  return std::ranges::any_of(documents_, [&](const auto& document) {
    const auto found = open_.find(document.first);
    return found != open_.end() && found->second->tab != nullptr;
  });
}

void Requests::HurryWorker(const cdp::SessionId& worker) {
  for (const auto& [id, request] : OpenRequests(open_)) {
    if (request->announcer != worker || request->state != Request::kWaiting) continue;
    request->delivery = Request::kAtOnce;
    Progress(request);
  }
}

void Requests::Pause(const cdp::SessionId& session, const Json& event) {
  const bool announceable = event["networkId"].exists();
  const std::string id = event[announceable ? "networkId" : "requestId"].text();
  if (event["responseStatusCode"].exists() || event["responseErrorReason"].exists()) {
    const auto found = open_.find(id);
    if (found == open_.end() || !found->second->hop) {
      return context_.cdp.Post(session, "Fetch.continueRequest", {{"requestId", event["requestId"].text()}});
    }
    const std::shared_ptr<Request> request = found->second;
    Answers::ReceiveHead(*request->hop, event);
    last_answer_ = absl::Now();
    if (request->hop->state != Hop::kHeadCame) return Progress(request);
    context_.cdp.At(absl::Now() + kCookieWait, [this, weak = std::weak_ptr(request)] {
      const std::shared_ptr<Request> waiting = weak.lock();
      if (!waiting || !waiting->hop || waiting->hop->state != Hop::kHeadCame || waiting->set_cookies) return;
      waiting->set_cookies = "";
      Progress(waiting);
    });
    return Progress(request);
  }

  const bool is_other = event["resourceType"].view() == "Other";
  if (is_other && absl::EndsWith(event["request"]["url"].view(), "/favicon.ico")) {
    return context_.cdp.Post(session, "Fetch.failRequest",
                             {{"requestId", event["requestId"].text()}, {"errorReason", "Aborted"}});
  }
  const std::shared_ptr<Request> request = Get(id);
  context_.expected.Meet(SendingKey(id));
  answers_.Begin(*request, session, event);
  if (!secrets_.empty() && IsPreflight(request->hop->message.exchange)) {
    // It has the URL of the request that it goes before. If that has yet to be announced, it was sent just now.
    request->typed_secret = secrets_.typed();
    for (const auto& [other_id, other] : open_) {
      if (other->type != "Preflight" && other->first_url == request->hop->url)
        request->typed_secret = other->typed_secret;
    }
  }
  const auto go_unannounced = [](Request& unheard) {
    unheard.state = Request::kWaiting;
    unheard.delivery = Request::kAtOnce;
  };
  const bool is_never_announced = !announceable || is_other || IsPreflight(request->hop->message.exchange);
  if (request->state == Request::kExpected && is_never_announced) {
    go_unannounced(*request);
  } else if (request->state == Request::kExpected) {
    context_.cdp.At(absl::Now() + kAnnouncementWait, [this, go_unannounced, weak = std::weak_ptr(request),
                                                      fetch_id = request->hop->fetch_id] {
      const std::shared_ptr<Request> waiting = weak.lock();
      if (!waiting || waiting->state != Request::kExpected || !waiting->hop || waiting->hop->fetch_id != fetch_id)
        return;
      go_unannounced(*waiting);
      Progress(waiting);
    });
  }
  Progress(request);
}

void Requests::Progress(const std::shared_ptr<Request>& request) {
  if (request->has_ended() || !request->hop || request->hop->state == Hop::kDelivered) return;
  answers_.SendAhead(*request);
  if (request->state == Request::kExpected) return;
  Hop& hop = *request->hop;
  if (request->delivery != Request::kInTurn) answers_.Open(*request);
  const bool may_set_cookies = !request->loader_id.empty() && hop.message.exchange.failure().empty();
  if (hop.state == Hop::kHeadCame && (request->set_cookies || !may_set_cookies)) {
    return answers_.ReadBody(request, [this, request] { Progress(request); });
  }
  if (request->delivery == Request::kInTurn || hop.state != Hop::kAnswered || hop.hold.is_open_ended() ||
      (request->tab && request->tab->spending))
    return;

  // On the real clock, a replay keeps the recorded pace.
  const v1::Exchange* recorded = context_.is_virtual() || request->tab ? nullptr : hop.played.recorded;
  const int64_t pace_ms = recorded != nullptr ? recorded->delivered_tick() - recorded->sent_tick() : 0;
  const absl::Time due = hop.paused_at + absl::Milliseconds(std::max(pace_ms, hop.hold.delay_ms));
  if (due > absl::Now()) return context_.cdp.At(due, [this, request] { Progress(request); });
  if (request->tab && hop.played.recorded != nullptr && hop.played.recorded->late()) return GiveUpDocument(request);
  if (request->tab) context_.timer.Backdate(StepTimer::kNetwork, hop.paused_at);
  Deliver(request);
}

void Requests::LimitDocument(const std::shared_ptr<Request>& request) {
  // The step needs some time after this to take its picture.
  const absl::Time limit =
      std::min(absl::Now() + absl::Milliseconds(context_.settling.document_wait_ms()),
               std::max(context_.cdp.deadline() - absl::Seconds(2), absl::Now() + absl::Seconds(1)));
  context_.cdp.At(limit, [this, weak = std::weak_ptr(request)] {
    const std::shared_ptr<Request> waiting = weak.lock();
    if (!waiting || waiting->has_ended() || !waiting->hop) return;
    if (waiting->hop->state < Hop::kAnswered || waiting->hop->hold.never) GiveUpDocument(waiting);
  });
}

// A hop that is with its server can be ended only by stopping the tab, which stays on its old page.
void Requests::GiveUpDocument(const std::shared_ptr<Request>& request) {
  v1::Exchange& exchange = request->hop->message.exchange;
  exchange.set_failure("TimedOut");
  exchange.set_late(true);
  exchange.set_delivered_tick(context_.page_time());
  context_.cdp.Post(request->tab->session, "Page.stopLoading");
  context_.expected.Add(request->frame_id);
  Conclude(request);
}

void Requests::Deliver(const std::shared_ptr<Request>& request) {
  ++deliveries_;
  if (!request->hop) {
    request->state = Request::kReading;
    context_.expected.AddUnreported(ReadingKey(request->id), absl::Seconds(2));
    return worker_answers_.Release(*request);
  }
  const bool is_media = request->type == "Media";
  if (is_media && request->delivery == Request::kInTurn && !request->hop->message.is_redirect()) ExpectMedia(*request);
  // A player reads its media at its own pace.
  const bool is_read = (request->delivery != Request::kAtOnce || request->tab) && !is_media;
  if (is_read) {
    context_.expected.Add(ReadingKey(request->id), "the page to read the answer to " + request->label,
                          absl::Seconds(request->type == "Fetch" ? 2 : 10));
  }
  if (request->tab) context_.expected.Add(request->frame_id, "the page to load", absl::Seconds(10));
  if (request->hop->is_streamed() && request->hop->message.exchange.failure().empty()) on_stream_(*request);
  if (answers_.Deliver(*request)) Conclude(request);
}

// The page holds the clock while its player reads the answer: see js/runtime/media.js.
void Requests::ExpectMedia(const Request& request) {
  const Message& answer = request.hop->message;
  boost::json::value size;
  if (answer.exchange.status() / 100 != 2 || IsWholeFile(answer)) size = answer.response_body.size();
  const std::shared_ptr<Tab> tab = tabs_.TabOf(request.announcer);
  if (!tab) return;
  const auto frame = std::ranges::find(tab->frames, request.frame_id, &Frame::id);
  if (frame == tab->frames.end()) return;
  runtime_.Start(frame->main, CallExpression("__retake.expectMedia", {request.first_url.c_str(), size}));
}

void Requests::Conclude(const std::shared_ptr<Request>& request) {
  answers_.Conclude(*request);
  const Message& message = request->hop->message;
  if (request->tab) document_failure_ = message.exchange.net_error();
  const bool goes_on = message.is_redirect() && message.exchange.failure().empty();
  const std::string method = message.exchange.method();
  const std::string url = message.exchange.url();
  const bool is_preflight = IsPreflight(message.exchange);
  request->hop.reset();
  request->state = goes_on ? Request::kExpected : Request::kEnded;
  if (!goes_on) open_.erase(request->id);
  if (is_preflight || !answers_.mocks().has_ordered()) return;
  ReleaseIf([&](const Hold& hold) { return !hold.after.empty() && MatchesRequest(hold.after, method, url); });
}

bool Requests::ReleaseHolds(bool step_is_over) {
  return ReleaseIf([&](const Hold& hold) {
    return hold.resets != answers_.mocks().resets() ||
           (step_is_over && !hold.never && hold.last_step <= sources_.recorder().step());
  });
}

bool Requests::ReleaseIf(absl::FunctionRef<bool(const Hold&)> is_over) {
  std::vector<std::shared_ptr<Request>> released;
  for (const auto& [id, request] : open_) {
    if (request->hop && request->hop->hold.is_open_ended() && is_over(request->hop->hold)) released.push_back(request);
  }
  for (const std::shared_ptr<Request>& request : released) {
    if (!request->hop) continue;
    if (request->hop->hold.never) request->hop->message.exchange.set_failure("TimedOut");
    request->hop->hold = {.delay_ms = request->hop->hold.delay_ms};
    Progress(request);
  }
  return !released.empty();
}

void Requests::Finish(const cdp::SessionId& session, const Json& event) {
  const std::string id = event["requestId"].text();
  context_.expected.Meet(ReadingKey(id));
  if (const Target* target = tabs_.Find(session); target != nullptr && target->kind == Target::kWorker && target->tab) {
    runtime_.WakeWorkers(*target->tab);
  }
  // A navigation that is given up, as for a download or a 204, commits nothing.
  if (const auto document = documents_.extract(id); document && event["canceled"].boolean()) {
    const auto rival = [&](const auto& entry) { return entry.second == document.mapped(); };
    if (std::ranges::none_of(documents_, rival)) tabs_.AbandonNavigation(document.mapped());
  }
  const auto found = open_.find(id);
  if (found == open_.end()) return;
  const std::shared_ptr<Request> request = found->second;
  if (request->hop && request->hop->state == Hop::kDelivered) {
    request->hop->message.exchange.set_net_error(event["errorText"].text());
    return Conclude(request);
  }
  // It failed before it reached the network, as when a service worker refuses it.
  if (request->tab && !event["canceled"].boolean()) document_failure_ = event["errorText"].text();
  EndIf([&](const Request& other) { return other.id == id; });
}

void Requests::EndIf(absl::FunctionRef<bool(const Request&)> gone) {
  std::erase_if(open_, [&](const auto& entry) {
    Request& request = *entry.second;
    if (!gone(request) || (request.type == "Ping" && request.hop)) return false;
    context_.expected.Meet(ReadingKey(request.id));
    context_.expected.Meet(SendingKey(request.id));
    request.state = Request::kEnded;
    return true;
  });
}

}  // namespace retake
