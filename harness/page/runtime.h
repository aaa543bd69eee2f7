#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/page/tabs.h"

namespace retake {

// Puts Retake's scripts into every frame and worker, and talks to them: js/runtime in the page's own world, and
// js/isolated beside it.
class Runtime {
 public:
  using Listener = std::function<void(const World& from, const Json& message)>;

  // What the page may reach in ways that Retake cannot intercept.
  struct Limits {
    // It may reach nothing by WebRTC and the like.
    bool confined = false;
    // For a browser without a proxy: globs for the only hosts that its WebSockets may reach.
    std::optional<std::vector<std::string>> socket_hosts;
  };

  Runtime(PageContext& context, Tabs& tabs, Limits limits);

  // Gives the scripts to a tab's future frames, with no session behind them, so that its process has them compiled.
  static void Rehearse(cdp::Connection& cdp, const cdp::SessionId& session);

  // Listens to the scripts' messages of one kind.
  void On(const std::string& kind, Listener listener) { listeners_[kind] = std::move(listener); }

  // Tells the present and future frames of a tab what the virtual clock reads.
  void AnnouncePageTime(const Tab& tab);

  // The script that tells a frame or a worker what the virtual clock reads.
  std::string Announcement() const { return AnnouncementOf(context_.page_time()); }

  // Has the next flush ask a tab's workers for their work, after one of them has been given something.
  void WakeWorkers(const Tab& tab);

  // Evaluates an expression without waiting. A promise is awaited.
  cdp::Connection::Pending Start(const World& world, const std::string& expression);
  std::vector<std::pair<World, cdp::Connection::Pending>> StartInFrames(const Tab& tab, const std::string& expression);

  // The value of an expression. An exception gives FAILED_PRECONDITION, and a world that is gone gives ABORTED.
  absl::StatusOr<Json> Finish(const cdp::Connection::Pending& pending);
  absl::StatusOr<Json> Evaluate(const World& world, const std::string& expression);

  // The value of an expression in the main world of each of a tab's frames, but for those where it fails.
  absl::StatusOr<std::vector<std::pair<World, Json>>> EvaluateInFrames(const Tab& tab, const std::string& expression);

 private:
  void Inject(const Target& target);
  JsonObject Config(const Target& target) const;
  std::string AnnouncementOf(int64_t page_time) const;
  void Announce(const cdp::SessionId& session, int64_t page_time);

  PageContext& context_;
  Limits limits_;
  std::map<std::string, Listener> listeners_;
  // By tab, the ids of the scripts that announce a tick. All but the newest are removed.
  std::map<cdp::SessionId, std::string> announcers_;
};

}  // namespace retake
