#pragma once

#include <optional>
#include <string>

#include "harness/page/runtime.h"
#include "harness/page/virtual_time.h"

namespace retake {

// Draws the current tab's frames on the virtual clock, only when they are asked for, and takes its pictures. It never
// moves the tick. Each public method keeps the contract of its namesake in Clock.
class VirtualScreen {
 public:
  VirtualScreen(PageContext& context, Tabs& tabs, Runtime& runtime, VirtualTime& time);

  absl::Status Draw();
  absl::Status Display();
  absl::Status SkipCapture();
  bool drew() const { return drew_; }
  absl::StatusOr<Json> AwaitDrawing(const cdp::Connection::Pending& pending, absl::FunctionRef<void()> nudge);
  absl::Status AwaitVideos();
  absl::StatusOr<std::string> Capture();
  absl::Status FinishCapture();

 private:
  absl::Status PrepareCapture(Tab& tab);
  absl::Status NoteDamage(const absl::StatusOr<Json>& frame);
  // Draws a frame in which the documents read their clocks. Says whether it reached the page.
  absl::StatusOr<bool> DrawSeen(const Tab& tab, absl::FunctionRef<absl::StatusOr<Json>()> draw);
  absl::Status DrawAside(Tab& tab);
  absl::Status DrawFirstFrame(Tab& tab);

  PageContext& context_;
  Tabs& tabs_;
  Runtime& runtime_;
  VirtualTime& time_;
  bool drew_ = true;
  // The tab whose documents have all had their first frame, or 0.
  int aligned_tab_ = 0;
  // The last picture, which stands until a frame has changed something.
  std::string picture_;
  bool changed_ = true;
  // Frames have gone undisplayed since the last that was displayed.
  bool undisplayed_ = false;
  // The last displayed frame changed nothing.
  bool at_rest_ = false;
  std::optional<cdp::Connection::Pending> redraw_;
};

}  // namespace retake
