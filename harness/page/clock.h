#pragma once

#include <limits>
#include <memory>
#include <string>

#include "harness/page/console.h"
#include "harness/page/runtime.h"

namespace retake {

// What the page still has ahead of it once all that was due has run. Times are milliseconds from now.
struct PendingWork {
  static constexpr int64_t kNever = std::numeric_limits<int32_t>::max();

  // Takes in one frame's Probe: see js/globals.d.ts.
  void Add(const Json& probe);

  int64_t next_timer = kNever;
  // The next one-shot timer that a step waits for.
  int64_t awaited_timer = kNever;
  // The end of the next finite animation that a step waits for.
  int64_t animating_for = kNever;
  // Something, such as an animation loop, needs a frame at every tick.
  bool needs_frames = false;
  // A video has played on, and does not show it yet.
  bool lagging_media = false;
  // A worker learns the time in a flush, and must have it before it is given anything.
  bool has_workers = false;
};

// Moves the time of all tabs, and draws the current one.
class Clock {
 public:
  virtual ~Clock() = default;

  // Lets `ms` of page time pass. What becomes due may wait for Flush.
  virtual absl::Status Advance(int64_t ms) = 0;

  // Runs all that is due and waits for all that is expected, with as little page time passing as possible.
  // Animations are looked at only `with_motion`.
  virtual absl::StatusOr<PendingWork> Flush(bool with_motion) = 0;

  virtual absl::Status Draw() = 0;

  // Has the compositor show the page as it stands, and each frame until the next picture. Call it before input that the
  // compositor handles.
  virtual absl::Status Display() { return absl::OkStatus(); }

  // Waits for a command that the browser answers only after it has drawn. `nudge` is called after each frame.
  virtual absl::StatusOr<Json> AwaitDrawing(const cdp::Connection::Pending& pending,
                                            absl::FunctionRef<void()> nudge) = 0;

  // Waits until each video's latest picture is sure to be in the next frame.
  virtual absl::Status AwaitVideos() { return absl::OkStatus(); }

  // The viewport as PNG.
  virtual absl::StatusOr<std::string> Capture() = 0;

  // Gives the page the frames that Capture would, without making a picture.
  virtual absl::Status SkipCapture() { return absl::OkStatus(); }

  // Waits for what Capture left running. Call it before the page is given anything.
  virtual absl::Status FinishCapture() { return absl::OkStatus(); }

  // Whether a timer that a step waits for has run, or a document has come, since the last call.
  bool TakeActivity() { return std::exchange(active_, false); }

  // Whether the last call to Draw reached the page. It does not while the page waits for its styles.
  virtual bool drew() const = 0;

 protected:
  bool active_ = false;
};

// Make the clock before the first tab opens.
std::unique_ptr<Clock> MakeVirtualClock(PageContext& context, Tabs& tabs, Runtime& runtime, Console& console);
std::unique_ptr<Clock> MakeRealClock(PageContext& context, Tabs& tabs, Runtime& runtime);

// Evaluates to a frame's Probe.
inline std::string ProbeExpression(bool with_motion) {
  return with_motion ? "__retake.probe(true)" : "__retake.probe(false)";
}

}  // namespace retake
