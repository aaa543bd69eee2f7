#include "harness/page/runtime.h"

#include <array>
#include <cstring>

#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "base/protobuf.h"
#include "harness/page/js/isolated/dom.js.h"
#include "harness/page/js/runtime/loop.js.h"

namespace retake {
namespace {

constexpr char kBinding[] = "__retakeBinding";

JsonArray SeedWords(const std::string& seed) {
  std::array<uint32_t, 8> words{};
  std::memcpy(words.data(), seed.data(), std::min(seed.size(), sizeof words));
  JsonArray array;
  for (const uint32_t word : words) array.push_back(word);
  return array;
}

// The settings travel apart from the runtime, since a process reuses compiled code only for the very same text.
std::string ConfigSource(const JsonObject& config) {
  return absl::StrCat("globalThis.__retakeConfig = ", SerializeJson(config), ";");
}

std::string RuntimeSource() {
  return absl::StrCat("((config) => { delete globalThis.__retakeConfig; if (globalThis.__retake) return; (() => {",
                      embedded::kLoopJs, "})() })(__retakeConfig)\n//# sourceURL=retake-runtime");
}

void AddScripts(cdp::Connection& cdp, const cdp::SessionId& session, const JsonObject& config, bool in_open_frames) {
  for (const std::string& source : {ConfigSource(config), RuntimeSource()}) {
    cdp.Post(session, "Page.addScriptToEvaluateOnNewDocument",
             {{"source", source}, {"runImmediately", in_open_frames}});
  }
  cdp.Post(session, "Page.addScriptToEvaluateOnNewDocument",
           {{"source", absl::StrCat("(() => {", embedded::kDomJs, "})()")},
            {"worldName", kIsolatedWorld},
            {"runImmediately", true}});
}

// On the virtual clock a script of the settings waits until the document has been told the time, which is before any
// of the page's own scripts run.
std::string SettingsScriptSource(const std::string& script, bool waits) {
  return absl::StrCat(waits ? "(globalThis.__retakeScripts ||= []).push" : "", "(() => {", script, "\n})",
                      waits ? "" : "()");
}

constexpr char kRunSettingsScripts[] =
    "; for (const run of globalThis.__retakeScripts?.splice(0) ?? []) try { run() } catch (error) { reportError(error) "
    "}"
    "delete globalThis.__retakeScripts";

}  // namespace

Runtime::Runtime(PageContext& context, Tabs& tabs, Limits limits) : context_(context), limits_(std::move(limits)) {
  tabs.OnAttach([this](const Target& target) { Inject(target); });
  context_.cdp.On("Runtime.bindingCalled", [this](const cdp::SessionId& session, const Json& event) {
    const absl::StatusOr<Json> message = Json::Parse(event["payload"].view());
    if (!message.ok()) return;
    const auto listener = listeners_.find((*message)["kind"].text());
    if (listener != listeners_.end()) listener->second({session, event["executionContextId"].integer()}, *message);
  });
  context_.cdp.On("Debugger.paused", [this, &tabs](const cdp::SessionId& session, auto&) {
    const Target* worker = tabs.Find(session);
    if (worker == nullptr) return;
    context_.cdp.Post(session, "Runtime.evaluate", {{"expression", ConfigSource(Config(*worker)) + RuntimeSource()}});
    if (worker->kind == Target::kServiceWorker && context_.is_virtual())
      context_.cdp.Post(session, "Runtime.evaluate", {{"expression", Announcement()}});
    context_.cdp.Post(session, "Debugger.disable");
  });
  On("notHeld", [this](auto&, auto& message) { context_.journal.NoteNotHeld(message["name"].view()); });
  if (context_.is_virtual()) return;
  // Each document draws its own random numbers, by the first tick that it is told.
  context_.cdp.On("Page.frameNavigated", [this, &tabs](const cdp::SessionId& session, const Json& event) {
    const std::shared_ptr<Tab> tab = tabs.TabOf(session);
    if (tab && event["frame"]["id"].view() == tab->id) Announce(session, tab->commits);
  });
}

void Runtime::Inject(const Target& target) {
  cdp::Connection& cdp = context_.cdp;
  cdp.Post(target.session, "Runtime.addBinding", {{"name", kBinding}});
  if (target.is_worker()) {
    // A worker that has just started lacks much of its API, setTimeout included. At its first script it has it all.
    cdp.Post(target.session, "Debugger.enable");
    return cdp.Post(target.session, "Debugger.setInstrumentationBreakpoint",
                    {{"instrumentation", "beforeScriptExecution"}});
  }
  // The first tab's blank document is about to be replaced. A later tab's may be scripted by its opener.
  const bool is_first_tab = target.kind == Target::kTab && target.tab->number == 1;
  AddScripts(cdp, target.session, Config(target), /*in_open_frames=*/!is_first_tab);
  for (const std::string& script : context_.settings.scripts()) {
    cdp.Post(target.session, "Page.addScriptToEvaluateOnNewDocument",
             {{"source", SettingsScriptSource(script, context_.is_virtual())}});
  }
  if (context_.is_virtual()) Announce(target.session, context_.page_time());
}

void Runtime::Rehearse(cdp::Connection& cdp, const cdp::SessionId& session) {
  cdp.Post(session, "Page.enable");
  AddScripts(cdp, session, {{"virtual", true}, {"seed", SeedWords("")}, {"startTime", 0}}, /*in_open_frames=*/false);
}

JsonObject Runtime::Config(const Target& target) const {
  const int64_t start = absl::ToUnixMillis(FromTimestamp(context_.settings.start_time()));
  boost::json::value socket_hosts;
  if (limits_.socket_hosts) socket_hosts = JsonArray(limits_.socket_hosts->begin(), limits_.socket_hosts->end());
  // Nothing keeps a shared worker, or its workers, in step.
  return {{"virtual", context_.is_virtual() && (target.tab != nullptr || target.kind == Target::kServiceWorker)},
          {"confined", limits_.confined},
          {"socketHosts", socket_hosts},
          {"seed", SeedWords(context_.settings.seed())},
          {"startTime", start},
          {"dateShift", context_.date_shift_ms},
          {"realOffset", start + context_.page_time() + context_.date_shift_ms - absl::ToUnixMillis(absl::Now())},
          {"tab", target.tab ? target.tab->number : 0}};
}

void Runtime::AnnouncePageTime(const Tab& tab) { Announce(tab.session, context_.page_time()); }

std::string Runtime::AnnouncementOf(int64_t page_time) const {
  return absl::StrCat("globalThis.__retake?.announcePageTime(", page_time, ", ", context_.date_shift_ms, ")");
}

void Runtime::Announce(const cdp::SessionId& session, int64_t page_time) {
  cdp::Connection& cdp = context_.cdp;
  if (const auto old = announcers_.extract(session)) {
    cdp.Post(session, "Page.removeScriptToEvaluateOnNewDocument", {{"identifier", old.mapped()}});
  }
  cdp.Post(session, "Page.addScriptToEvaluateOnNewDocument",
           {{"source", AnnouncementOf(page_time) + (context_.settings.scripts().empty() ? "" : kRunSettingsScripts)},
            {"runImmediately", true}},
           [this, session](const absl::StatusOr<Json>& added) {
             if (added.ok()) announcers_[session] = (*added)["identifier"].text();
           });
}

void Runtime::WakeWorkers(const Tab& tab) { StartInFrames(tab, "__retake.wakeWorkers()"); }

cdp::Connection::Pending Runtime::Start(const World& world, const std::string& expression) {
  JsonObject params{{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}, {"silent", true}};
  if (world.context != 0) params["contextId"] = world.context;
  return context_.cdp.Send(world.session, "Runtime.evaluate", std::move(params));
}

std::vector<std::pair<World, cdp::Connection::Pending>> Runtime::StartInFrames(const Tab& tab,
                                                                               const std::string& expression) {
  std::vector<std::pair<World, cdp::Connection::Pending>> started;
  for (const Frame& frame : tab.frames) {
    if (frame.main.context != 0) started.emplace_back(frame.main, Start(frame.main, expression));
  }
  return started;
}

absl::StatusOr<Json> Runtime::Finish(const cdp::Connection::Pending& pending) {
  ASSIGN_OR_RETURN(const Json answer, context_.cdp.Await(pending));
  if (!answer["exceptionDetails"].exists()) return answer["result"]["value"];
  const absl::string_view thrown = answer["exceptionDetails"]["exception"]["description"].view();
  return absl::FailedPreconditionError(absl::StripPrefix(thrown.substr(0, thrown.find("\n    at ")), "Error: "));
}

absl::StatusOr<Json> Runtime::Evaluate(const World& world, const std::string& expression) {
  if (world.session.empty()) return absl::AbortedError("the frame has no document");
  return Finish(Start(world, expression));
}

absl::StatusOr<std::vector<std::pair<World, Json>>> Runtime::EvaluateInFrames(const Tab& tab,
                                                                              const std::string& expression) {
  std::vector<std::pair<World, Json>> values;
  for (const auto& [world, pending] : StartInFrames(tab, expression)) {
    if (const absl::StatusOr<Json> value = Finish(pending); value.ok()) values.emplace_back(world, *value);
  }
  RETURN_IF_ERROR(context_.cdp.failure());
  return values;
}

}  // namespace retake
