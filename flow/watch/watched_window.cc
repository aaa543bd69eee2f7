#include "flow/watch/watched_window.h"

#include <algorithm>
#include <optional>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>

#include "flow/watch/js/watch.js.h"

namespace retake {
namespace {

constexpr char kWatchWorld[] = "retake-watch";
constexpr char kWatchBinding[] = "__retakeWatch";

JsonObject AttachToEach(const char* type) {
  return {{"autoAttach", true},
          {"waitForDebuggerOnStart", true},
          {"flatten", true},
          {"filter", JsonArray{JsonObject{{"type", type}}}}};
}

// Settings, the new-tab page and DevTools are the browser's own, and no replay could open them.
bool IsWebPage(absl::string_view url) {
  return !absl::StartsWith(url, "chrome") && !absl::StartsWith(url, "devtools:") && !absl::StartsWith(url, "edge:");
}

v1::Action NavigateTo(const std::string& url) {
  v1::Action action;
  action.mutable_navigate()->set_url(url);
  return action;
}

v1::Action Back() {
  v1::Action action;
  action.mutable_back();
  return action;
}

// Where in the history a commit of `url` went. The history's own index may already be that of the next navigation.
int64_t CommittedIndex(const Json& history, absl::string_view url, int64_t from) {
  const int64_t current = history["currentIndex"].integer();
  std::optional<int64_t> nearest;
  int64_t index = 0;
  for (const Json& entry : history["entries"].items()) {
    if (entry["url"].view() == url) {
      if (index == current) return current;
      if (!nearest || std::abs(index - from) <= std::abs(*nearest - from)) nearest = index;
    }
    ++index;
  }
  return nearest.value_or(current);
}

}  // namespace

absl::StatusOr<std::unique_ptr<WatchedWindow>> WatchedWindow::Open(const BrowserOptions& options,
                                                                   const std::string& url, const v1::Size& viewport) {
  ASSIGN_OR_RETURN(auto browser, Browser::Open({.options = options, .clock = v1::CLOCK_REAL}));
  std::unique_ptr<WatchedWindow> window(new WatchedWindow(std::move(browser), FlowBuilder(url, viewport)));
  RETURN_IF_ERROR(window->Load(url, viewport));
  return window;
}

WatchedWindow::WatchedWindow(std::unique_ptr<Browser> browser, FlowBuilder builder)
    : browser_(std::move(browser)), cdp_(browser_->connection()), builder_(std::move(builder)) {
  cdp_.On("Target.attachedToTarget", [this](auto& parent, auto& event) { Attach(parent, event); });
  cdp_.On("Target.detachedFromTarget", [this](auto&, const Json& event) {
    const cdp::SessionId session = event["sessionId"].text();
    tabs_.erase(session);
    frame_tabs_.erase(session);
    if (std::erase(replayed_tabs_, session) > 0) numbered_tabs_.clear();
  });
  cdp_.On("Runtime.bindingCalled", [this](auto& session, auto& event) { Hear(session, event); });
  cdp_.On("Page.javascriptDialogClosed", [this](auto&, const Json& event) {
    builder_.AnswerDialog(event["result"].boolean(), event["userInput"].text());
  });

  // The page announces the navigations that it asks for. The rest come from the address bar and the toolbar.
  cdp_.On("Page.frameRequestedNavigation", [this](auto& session, const Json& event) {
    WatchedTab* tab = TopFrame(session, event["frameId"]);
    if (tab != nullptr && event["disposition"].view() == "currentTab") tab->expects_navigation = true;
  });
  cdp_.On("Page.frameStartedNavigating", [this](auto& session, const Json& event) {
    if (WatchedTab* tab = TopFrame(session, event["frameId"])) StartNavigation(*tab, event);
  });
  cdp_.On("Page.frameNavigated", [this](auto& session, const Json& event) {
    if (WatchedTab* tab = TopFrame(session, event["frame"]["id"])) {
      tab->url = event["frame"]["url"].text() + event["frame"]["urlFragment"].text();
      Commit(session);
    }
  });
  cdp_.On("Page.navigatedWithinDocument", [this](auto& session, const Json& event) {
    if (WatchedTab* tab = TopFrame(session, event["frameId"])) {
      tab->url = event["url"].text();
      Commit(session);
    }
  });
}

absl::Status WatchedWindow::Load(const std::string& url, const v1::Size& viewport) {
  cdp_.Limit(absl::Seconds(60), absl::Seconds(60));
  RETURN_IF_ERROR(cdp_.Call("", "Target.setAutoAttach", AttachToEach("page")).status());
  RETURN_IF_ERROR(cdp_.Expect([&] { return !tabs_.empty(); }, "the first tab"));
  const cdp::SessionId session = tabs_.begin()->first;
  RETURN_IF_ERROR(browser_->FitWindow(tabs_[session].id, viewport));

  replayed_tabs_ = numbered_tabs_ = {session};
  tabs_[session].expects_navigation = true;
  ASSIGN_OR_RETURN(const Json loaded, cdp_.Call(session, "Page.navigate", {{"url", url}}));
  cdp_.Limit(absl::InfiniteDuration(), absl::InfiniteDuration());
  if (loaded["errorText"].view().empty()) return absl::OkStatus();
  return absl::UnavailableError(absl::StrCat(url, " did not load: ", loaded["errorText"].view()));
}

bool WatchedWindow::Watch(absl::Duration duration) {
  const absl::StatusOr<bool> closed = cdp_.WaitUntil([&] { return tabs_.empty(); }, absl::Now() + duration, "a person");
  return closed.ok() && !*closed;
}

void WatchedWindow::Attach(const cdp::SessionId& parent, const Json& event) {
  const cdp::SessionId session = event["sessionId"].text();
  const Json info = event["targetInfo"];
  if (parent.empty()) {
    const bool opened_by_page = info["openerId"].exists();
    tabs_[session] = {.id = info["targetId"].text(), .url = info["url"].text(), .expects_navigation = opened_by_page};
    if (opened_by_page) replayed_tabs_.push_back(session);
    if (opened_by_page && !numbered_tabs_.empty()) numbered_tabs_.push_back(session);
  } else {
    frame_tabs_[session] = frame_tabs_.contains(parent) ? frame_tabs_[parent] : parent;
  }
  cdp_.Post(session, "Page.enable");
  cdp_.Post(session, "Runtime.enable");
  cdp_.Post(session, "Runtime.addBinding", {{"name", kWatchBinding}, {"executionContextName", kWatchWorld}});
  cdp_.Post(session, "Page.addScriptToEvaluateOnNewDocument",
            {{"source", absl::StrCat("(() => {", embedded::kWatchJs, "})()")},
             {"worldName", kWatchWorld},
             {"runImmediately", true}});
  cdp_.Post(session, "Target.setAutoAttach", AttachToEach("iframe"));
  cdp_.Post(session, "Runtime.runIfWaitingForDebugger");
}

void WatchedWindow::Hear(const cdp::SessionId& session, const Json& event) {
  const auto tab = tabs_.find(frame_tabs_.contains(session) ? frame_tabs_[session] : session);
  const absl::StatusOr<Json> message = Json::Parse(event["payload"].view());
  if (tab == tabs_.end() || !message.ok() || !IsWebPage(tab->second.url)) return;
  if ((*message)["page_traverses"].boolean()) {
    tab->second.expects_navigation = true;
    return;
  }
  if (!SwitchTo(tab->first))
    builder_.Add(NavigateTo(tab->second.url), "This was a tab that a replay may not have, so the flow loads its page.");
  builder_.Observe(*message);
}

bool WatchedWindow::SwitchTo(const cdp::SessionId& session) {
  if (!replayed_tabs_.empty() && replayed_tabs_.back() == session) return true;
  std::erase(replayed_tabs_, session);
  replayed_tabs_.push_back(session);
  const auto place = std::ranges::find(numbered_tabs_, session);
  if (place == numbered_tabs_.end()) {
    numbered_tabs_.clear();
    return false;
  }
  v1::Action action;
  action.mutable_tab()->set_number(place - numbered_tabs_.begin() + 1);
  builder_.Add(std::move(action));
  return true;
}

void WatchedWindow::StartNavigation(WatchedTab& tab, const Json& event) {
  const absl::string_view type = event["navigationType"].view();
  tab.traversing = absl::StartsWith(type, "history") || absl::StartsWith(type, "restore");
  if (tab.traversing || std::exchange(tab.expects_navigation, false)) return;
  const std::string url = event["url"].text();
  if (!IsWebPage(url) || url == "about:blank") return;

  v1::Action action = NavigateTo(url);
  if (absl::StartsWith(type, "reload")) action.mutable_reload();
  for (const auto& [session, other] : tabs_) {
    if (other.id == tab.id) SwitchTo(session);
  }
  builder_.Add(std::move(action));
}

// Only the history says which way a traversal went, and how far. Until it has, the step is one back.
void WatchedWindow::Commit(const cdp::SessionId& session) {
  WatchedTab& tab = tabs_[session];
  const bool by_person = std::exchange(tab.traversing, false) && !tab.expects_navigation;
  tab.expects_navigation = false;
  const size_t position = builder_.flow().steps.size();
  if (by_person) builder_.Add(Back());
  const auto follow = [=, this, url = tab.url](const absl::StatusOr<Json>& history) {
    if (!history.ok() || !tabs_.contains(session)) return;
    const int64_t from = tabs_[session].history_index;
    tabs_[session].history_index = CommittedIndex(*history, url, from);
    if (by_person) builder_.CorrectTraversal(position, tabs_[session].history_index - from);
  };
  // The page tells us of a commit before it tells the browser. Its next answer comes after both.
  cdp_.Post(session, "Page.getFrameTree", {},
            [=, this](const auto&) { cdp_.Post(session, "Page.getNavigationHistory", {}, follow); });
}

WatchedWindow::WatchedTab* WatchedWindow::TopFrame(const cdp::SessionId& session, const Json& frame_id) {
  const auto tab = tabs_.find(session);
  return tab != tabs_.end() && tab->second.id == frame_id.view() ? &tab->second : nullptr;
}

}  // namespace retake
