#include "harness/page/tabs.h"

#include <algorithm>
#include <optional>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

namespace retake {
namespace {

constexpr char kNewTab[] = "a new tab";

std::optional<Target::Kind> KindOf(absl::string_view type) {
  if (type == "page") return Target::kTab;
  if (type == "iframe") return Target::kFrame;
  if (type == "worker") return Target::kWorker;
  if (type == "shared_worker") return Target::kSharedWorker;
  if (type == "service_worker") return Target::kServiceWorker;
  return std::nullopt;
}

JsonObject AttachTo(std::initializer_list<const char*> types) {
  JsonArray filter;
  for (const char* type : types) filter.push_back(JsonObject{{"type", type}});
  return {{"autoAttach", true}, {"waitForDebuggerOnStart", true}, {"flatten", true}, {"filter", std::move(filter)}};
}

}  // namespace

Tabs::Tabs(PageContext& context) : context_(context) {
  cdp::Connection& cdp = context_.cdp;
  cdp.On("Target.attachedToTarget", [this](auto& parent, auto& event) { Attach(parent, event); });
  cdp.On("Target.detachedFromTarget", [this](auto&, auto& event) { Detach(event["sessionId"].text()); });
  cdp.On("Page.windowOpen", [this](auto&, auto& event) { ExpectTab(event["url"].view()); });
  cdp.On("Page.frameRequestedNavigation", [this](auto&, auto& event) {
    if (absl::StartsWith(event["disposition"].view(), "new")) ExpectTab(event["url"].view());
  });
  cdp.On("Inspector.targetCrashed", [this](auto& session, auto&) {
    const Target* target = Find(session);
    if (target != nullptr && target->kind == Target::kTab)
      context_.cdp.Fail(absl::UnavailableError("the page crashed"));
  });
}

absl::Status Tabs::Adopt(std::string browser_context) {
  browser_context_ = std::move(browser_context);
  context_.cdp.Post("", "Target.setAutoAttach", AttachTo({"page", "shared_worker", "service_worker"}));
  return context_.cdp.Expect([&] { return !tabs_.empty(); }, "the first tab");
}

JsonObject Tabs::InContext(JsonObject params) const {
  if (!browser_context_.empty()) params["browserContextId"] = browser_context_;
  return params;
}

const Target* Tabs::Find(const cdp::SessionId& session) const {
  const auto found = targets_.find(session);
  return found == targets_.end() ? nullptr : &found->second;
}

bool Tabs::HasServiceWorker() const {
  return std::ranges::any_of(targets_, [](const auto& entry) { return entry.second.kind == Target::kServiceWorker; });
}

std::shared_ptr<Tab> Tabs::TabOf(const cdp::SessionId& session) const {
  const Target* target = Find(session);
  return target == nullptr ? nullptr : target->tab;
}

void Tabs::AbandonNavigation(const std::string& frame_id) {
  context_.expected.Meet(frame_id);
  const auto tab = std::ranges::find(tabs_, frame_id, &Tab::id);
  if (tab == tabs_.end() || (*tab)->number == 1 || (*tab)->commits > 0) return;
  Close(**tab);
}

void Tabs::MakeCurrent(const std::shared_ptr<Tab>& tab) {
  std::erase(by_use_, tab);
  by_use_.push_back(tab);
}

void Tabs::Close(const Tab& tab) {
  context_.expected.Add(tab.session, "a tab to close");
  context_.cdp.Post("", "Target.closeTarget", {{"targetId", tab.id}});
}

void Tabs::ReportChanges() {
  for (const auto& [kind, tab] : std::exchange(changes_, {})) {
    const char* what = kind == v1::EVENT_KIND_TAB_OPENED ? "A new tab opened: " : "A tab closed: ";
    context_.journal.Note(kind, absl::StrCat(what, tab->url), tab->url);
  }
}

void Tabs::Attach(const cdp::SessionId& parent, const Json& event) {
  cdp::Connection& cdp = context_.cdp;
  const Json info = event["targetInfo"];
  const cdp::SessionId session = event["sessionId"].text();
  const std::optional<Target::Kind> kind = KindOf(info["type"].view());
  const bool ours = !parent.empty() || browser_context_.empty() || info["browserContextId"].view() == browser_context_;
  if (!kind || !ours) {
    cdp.Post(session, "Runtime.runIfWaitingForDebugger");
    return cdp.Post(parent, "Target.detachFromTarget", {{"sessionId", session}});
  }

  Target& target = targets_[session] = {*kind, session, info["title"].text(), TabOf(parent)};
  if (kind == Target::kTab) {
    const std::string id = info["targetId"].text();
    target.tab = tabs_.emplace_back(
        std::make_shared<Tab>(Tab{.number = ++tab_count_, .id = id, .session = session, .frames = {{.id = id}}}));
    MakeCurrent(target.tab);
    if (tab_count_ > 1) changes_.emplace_back(v1::EVENT_KIND_TAB_OPENED, target.tab);
    if (!requested_.empty()) {
      if (!absl::StartsWith(requested_.front(), "about:") && !requested_.front().empty()) context_.expected.Add(id);
      requested_.pop_front();
    }
    if (requested_.empty()) context_.expected.Meet(kNewTab);
  }
  if (!target.is_worker()) cdp.Post(session, "Page.enable");
  cdp.Post(session, "Runtime.enable");
  cdp.Post(session, "Target.setAutoAttach", AttachTo({"iframe", "worker"}));
  for (const auto& prepare : preparers_) prepare(target);
  cdp.Post(session, "Runtime.runIfWaitingForDebugger");
}

void Tabs::Detach(const cdp::SessionId& session) {
  context_.expected.Meet(session);
  const auto gone = targets_.extract(session);
  if (!gone || gone.mapped().kind != Target::kTab) return;
  const std::shared_ptr<Tab>& tab = gone.mapped().tab;
  if (tabs_.size() == 1) return context_.cdp.Fail(absl::UnavailableError("the last tab closed"));
  for (const Frame& frame : tab->frames) context_.expected.Meet(frame.id);
  std::erase_if(targets_, [&](const auto& entry) { return entry.second.tab == tab; });
  std::erase(tabs_, tab);
  std::erase(by_use_, tab);
  changes_.emplace_back(v1::EVENT_KIND_TAB_CLOSED, tab);
}

void Tabs::ExpectTab(absl::string_view url) {
  requested_.emplace_back(url);
  context_.expected.Add(kNewTab, "a new tab to open", absl::Seconds(3));
}

}  // namespace retake
