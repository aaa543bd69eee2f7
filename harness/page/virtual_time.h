#pragma once

#include <map>

#include "harness/page/tabs.h"

namespace retake {

// The browser's own virtual time, and its frames, kept in step with the tick.
//
// Scripts never read this time: see js/runtime/time.js. It drives what the browser times itself, such as a blinking
// caret. Each renderer process has its own, and a tab may move to a new process when it navigates.
class VirtualTime {
 public:
  VirtualTime(PageContext& context, Tabs& tabs);

  // Runs the tasks that are queued in a tab's process. They stall while no budget is being spent.
  absl::Status RunTasks(Tab& tab) { return Spend(tab, 1); }

  // Moves every process on by `ms`, less what it has gained.
  absl::Status Advance(int64_t ms);

  // Takes in what Date.now() would be in a tab if the runtime did not replace it.
  void Compare(const Tab& tab, int64_t browser_time);

  // Draws a frame, `offset_us` after the tick or as soon after as frame times allow, since they must rise.
  absl::StatusOr<Json> Draw(Tab& tab, int64_t offset_us, JsonObject params = {});

  // Draws a frame just after the last, and puts all later frames off by as much. So the number of such frames, which
  // may vary, changes no distance between the others.
  absl::StatusOr<Json> DrawAside(Tab& tab);

  // Draws the last frame again, a microsecond later, in which no animation can have moved on.
  cdp::Connection::Pending Redraw(const Tab& tab);

 private:
  struct ProcessTime {
    // The tick at which the process's time read its base.
    int64_t first_page_time = 0;
    // How far it is ahead of the tick. A navigation adds 10 ms.
    int64_t gain_ms = 0;
  };
  struct TabTime {
    int64_t base_us = 0;
    // The frame time of tick 0.
    int64_t frame_origin_us = 0;
    int64_t last_frame_us = 0;
  };

  absl::Status Grant(Tab& tab, int64_t us);
  absl::Status Spend(Tab& tab, int64_t us);
  cdp::Connection::Pending BeginFrame(const Tab& tab, int64_t time_us, JsonObject params = {});
  absl::StatusOr<Json> AwaitFrame(Tab& tab, const cdp::Connection::Pending& frame);
  JsonObject Policy(const char* name) const;

  PageContext& context_;
  Tabs& tabs_;
  std::map<int64_t, ProcessTime> process_times_;
  std::map<int, TabTime> tab_times_;
  // Counts the events that can keep a budget from expiring.
  int upsets_ = 0;
};

}  // namespace retake
