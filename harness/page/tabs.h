#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "harness/page/context.h"

namespace retake {

// The isolated world in which Retake's own scripts run.
inline constexpr char kIsolatedWorld[] = "retake";

// A place where scripts run. A worker has no context.
struct World {
  cdp::SessionId session;
  int64_t context = 0;

  auto operator<=>(const World&) const = default;
};

struct Frame {
  std::string id;
  std::string parent_id;
  // Each has context 0 while the frame has no document.
  World main;
  World isolated;
};

struct Tab {
  // From 1, in the order of opening.
  int number = 0;
  // Also the id of its top frame.
  std::string id;
  cdp::SessionId session;
  std::string url = "about:blank";
  // The top one first, then in the order of their creation.
  std::vector<Frame> frames;
  // How many documents its top frame has had.
  int commits = 0;
  // The virtual clock is running in it, so it must not be handed a new document.
  bool spending = false;
  // It has had a video, whose pictures reach the screen apart from the page's.
  bool has_video = false;
};

// Something that CDP attaches to.
struct Target {
  // A frame is one in another process, which only an attached browser has.
  enum Kind { kTab, kFrame, kWorker, kSharedWorker, kServiceWorker };

  bool is_worker() const { return kind != kTab && kind != kFrame; }

  Kind kind = kTab;
  cdp::SessionId session;
  // The name that a worker was given.
  std::string name;
  // Null for a shared or service worker.
  std::shared_ptr<Tab> tab;
};

// Follows a launch's tabs, their frames and their workers. A tab that opens becomes the current one, and when that
// closes, the one that was current before it does.
class Tabs {
 public:
  explicit Tabs(PageContext& context);

  // Calls `prepare` for each target before any script runs in it. It may post commands, and must not wait.
  void OnAttach(std::function<void(const Target&)> prepare) { preparers_.push_back(std::move(prepare)); }

  // Takes a browser context, and the blank tab that it has. An empty id stands for that of the browser's own profile.
  absl::Status Adopt(std::string browser_context);

  // After the last tab has closed, which fails the connection, this is still that tab.
  std::shared_ptr<Tab> current() const { return by_use_.back(); }
  // In the order of their opening.
  const std::vector<std::shared_ptr<Tab>>& all() const { return tabs_; }
  const std::map<cdp::SessionId, Target>& targets() const { return targets_; }

  // `tab` must be open.
  void MakeCurrent(const std::shared_ptr<Tab>& tab);
  // Asks the browser to close a tab, which the clock then waits for.
  void Close(const Tab& tab);

  // A command's parameters, with the launch's browser context among them.
  JsonObject InContext(JsonObject params) const;

  // Null if there is none.
  bool HasServiceWorker() const;

  const Target* Find(const cdp::SessionId& session) const;
  std::shared_ptr<Tab> TabOf(const cdp::SessionId& session) const;

  // A frame's document will not come. A new tab that was opened for it alone has nothing to draw, and is closed.
  void AbandonNavigation(const std::string& frame_id);

  // Reports the tabs that have opened and closed since the last call.
  void ReportChanges();

 private:
  void Attach(const cdp::SessionId& parent, const Json& event);
  void Detach(const cdp::SessionId& session);
  void ExpectTab(absl::string_view url);

  PageContext& context_;
  std::string browser_context_;
  std::vector<std::function<void(const Target&)>> preparers_;
  std::vector<std::shared_ptr<Tab>> tabs_;
  // The same tabs, the current one last.
  std::vector<std::shared_ptr<Tab>> by_use_;
  std::map<cdp::SessionId, Target> targets_;
  int tab_count_ = 0;
  // The URLs of the tabs that the page has asked for and that have yet to appear.
  std::deque<std::string> requested_;
  std::vector<std::pair<v1::EventKind, std::shared_ptr<Tab>>> changes_;
};

}  // namespace retake
