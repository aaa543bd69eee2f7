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

Requests::Requests(PageContext& context, Tabs& tabs, Runtime& runtime, Sources& sources, bool owns_browser)
    : context_(context), tabs_(tabs), runtime_(runtime), secrets_(sources.secrets()), answers_(context, sources) {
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
  cdp.On("Network.requestWillBeSent", [this](auto& session, auto& event) { Announce(session, event); });
  cdp.On("Fetch.requestPaused", [this](auto& session, auto& event) { Pause(session, event); });
  cdp.On("Network.loadingFinished", [this](auto& session, auto& event) { Finish(session, event); });
  cdp.On("Network.loadingFailed", [this](auto& session, auto& event) { Finish(session, event); });
  cdp.On("Fetch.authRequired", [this](auto& session, auto& event) { answers_.Authenticate(session, event); });
  cdp.On("Network.responseReceivedExtraInfo", [this](auto&, const Json& event) {
    const auto found = open_.find(event["requestId"].text());
    if (found == open_.end()) return;
    std::string& cookies = found->second->set_cookies.emplace();
    for (const auto& [name, value] : event["headers"].members()) {
      if (absl::EqualsIgnoreCase(name, "set-cookie")) absl::StrAppend(&cookies, value.view(), "\n");
    }
    Progress(std::shared_ptr(found->second));
  });
  cdp.On("Emulation.virtualTimeBudgetExpired", [this](auto&, auto&) {
    for (const auto& [id, request] : std::map(open_)) {
      if (request->tab) Progress(request);
    }
  });

  // The browser does not always say that the requests of a document which is gone have ended.
  cdp.On("Page.frameNavigated", [this](auto& session, const Json& event) {
    const Json frame = event["frame"];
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
    EndIf([&](const Request& request) { return request.announced && tabs_.Find(request.announcer) == nullptr; });
  });
}

std::shared_ptr<Request> Requests::Get(absl::string_view id) {
  std::shared_ptr<Request>& request = open_[std::string(id)];
  if (!request)
    request = std::make_shared<Request>(Request{.id = std::string(id), .bypasses_gate = !context_.is_virtual()});
  return request;
}

void Requests::Announce(const cdp::SessionId& session, const Json& event) {
  const Json sent = event["request"];
  const std::string scheme = SchemeOf(sent["url"].view());
  const absl::string_view type = event["type"].view();
  const bool blocks = type == "XHR" && about_to_block_.erase(session) > 0;
  const bool is_worker_script = event["loaderId"].view().empty() && type == "Script";
  if (scheme == "blob" && type != "Media" && type != "Other" && !is_worker_script) {
    context_.expected.Add(ReadingKey(event["requestId"].view()), "the page to read a blob: URL", absl::Seconds(2));
  }
  const Target* target = tabs_.Find(session);
  if (target == nullptr || (scheme != "http" && scheme != "https" && scheme != "file")) return;

  const std::shared_ptr<Request> request = Get(event["requestId"].view());
  context_.expected.Meet(ReadingKey(request->id));
  request->announced = true;
  request->announcer = session;
  request->frame_id = event["frameId"].text();
  request->loader_id = event["loaderId"].text();
  request->type = std::string(type);
  if (request->first_url.empty()) request->first_url = sent["url"].text();
  if (secrets_.typed() && type != "Preflight") request->typed_secret = secrets_.typed();
  const std::string url =
      request->typed_secret ? WithheldUrl(sent["url"].view(), request->typed_secret->text) : sent["url"].text();
  request->label = absl::StrCat(sent["method"].view(), " ", context_.journal.Clean(url, 300));
  request->essential = IsEssential(event);
  request->signature = SignatureOf(event);
  request->repeat_key = absl::StrCat(request->signature, " ", MeaningfulQuery(sent["url"].view()));
  request->sent_at = context_.page_time();
  request->order = {target->is_worker() ? target->name : "", UrgencyOf(event), ++announcements_};
  request->parked = false;

  if (type == "Document") documents_[request->id] = request->frame_id;
  if (type == "Document" && target->tab && request->frame_id == target->tab->id) {
    if (!request->tab) LimitDocument(request);
    request->tab = target->tab;
    context_.expected.Add(request->frame_id, "the page to load", absl::InfiniteDuration());
  } else if (type == "Document") {
    context_.expected.Meet(request->frame_id);
  }
  const bool in_step = target->kind == Target::kWorker ? type == "Fetch" || type == "XHR" : !target->is_worker();
  const bool is_aside = IsAside(type) || is_worker_script;
  const bool is_later_part =
      type == "Media" && sent["headers"]["Range"].exists() && sent["headers"]["Range"].view() != "bytes=0-";
  request->bypasses_gate = request->bypasses_gate || request->tab || blocks || is_aside || !in_step || is_later_part;
  request->awaited = context_.is_virtual() ? !request->bypasses_gate : !is_aside && !request->tab && target->tab;
  Progress(request);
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
    context_.cdp.At(absl::Now() + kCookieWait, [this, weak = std::weak_ptr(request)] {
      const std::shared_ptr<Request> waiting = weak.lock();
      if (!waiting || !waiting->hop || !waiting->hop->unread || waiting->set_cookies) return;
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
  answers_.Begin(*request, session, event);
  if (!secrets_.empty() && IsPreflight(request->hop->message.exchange)) {
    // It has the URL of the request that it goes before. If that has yet to be announced, it was sent just now.
    request->typed_secret = secrets_.typed();
    for (const auto& [other_id, other] : open_) {
      if (other->type != "Preflight" && other->first_url == request->hop->url)
        request->typed_secret = other->typed_secret;
    }
  }
  if (!request->announced && (!announceable || is_other || IsPreflight(request->hop->message.exchange))) {
    request->bypasses_gate = request->unannounced = true;
  } else if (!request->announced) {
    context_.cdp.At(absl::Now() + kAnnouncementWait, [this, weak = std::weak_ptr(request)] {
      const std::shared_ptr<Request> waiting = weak.lock();
      if (!waiting || waiting->announced) return;
      waiting->bypasses_gate = waiting->unannounced = true;
      Progress(waiting);
    });
  }
  Progress(request);
}

void Requests::Progress(const std::shared_ptr<Request>& request) {
  if (request->ended || !request->hop || request->hop->delivered || !(request->announced || request->unannounced))
    return;
  Hop& hop = *request->hop;
  if (request->bypasses_gate) answers_.Open(*request);
  const bool may_set_cookies =
      request->announced && !request->loader_id.empty() && hop.message.exchange.failure().empty();
  if (hop.unread && (request->set_cookies || !may_set_cookies)) {
    return answers_.ReadBody(request, [this, request] {
      last_answer_ = absl::Now();
      Progress(request);
    });
  }
  if (!request->bypasses_gate || !hop.answered || (request->tab && request->tab->spending)) return;

  // On the real clock, a replay keeps the recorded pace.
  const v1::Exchange* recorded = context_.is_virtual() || request->tab ? nullptr : hop.played.recorded;
  const absl::Time due =
      hop.paused_at + absl::Milliseconds(recorded ? recorded->delivered_tick() - recorded->sent_tick() : 0);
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
    if (waiting && !waiting->ended && waiting->hop && !waiting->hop->answered) GiveUpDocument(waiting);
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
  const bool is_media = request->type == "Media";
  if (is_media && !request->bypasses_gate && !request->hop->message.is_redirect()) ExpectMedia(*request);
  // A player reads its media at its own pace.
  const bool is_read = (request->awaited || request->tab) && !is_media;
  if (is_read) {
    context_.expected.Add(ReadingKey(request->id), "the page to read the answer to " + request->label,
                          absl::Seconds(request->type == "Fetch" ? 2 : 10));
  }
  if (request->tab) context_.expected.Add(request->frame_id, "the page to load", absl::Seconds(10));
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
  request->hop.reset();
  // Its next hop is announced anew.
  request->announced = false;
  if (!goes_on) {
    request->ended = true;
    open_.erase(request->id);
  }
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
  if (request->hop && request->hop->delivered) {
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
    return request.ended = true;
  });
}

}  // namespace retake
