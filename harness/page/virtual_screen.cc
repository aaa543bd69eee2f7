#include "harness/page/virtual_screen.h"

#include <algorithm>

namespace retake {
namespace {

// A picture's frame has a fixed time, whatever other frames its tick had.
constexpr int64_t kPictureOffsetUs = 8000;
constexpr int kMaxUnseenFrames = 10;
// The wall time that a step waits for a video's picture.
constexpr absl::Duration kVideoPatience = absl::Seconds(5);

// Stops the timelines of a tab's documents for as long as it lives.
class FrozenAnimations {
 public:
  FrozenAnimations(cdp::Connection& cdp, const Tab& tab) : cdp_(cdp), session_(tab.session) { SetRate(0); }
  ~FrozenAnimations() { SetRate(1); }

 private:
  void SetRate(int rate) { cdp_.Post(session_, "Animation.setPlaybackRate", {{"playbackRate", rate}}); }

  cdp::Connection& cdp_;
  cdp::SessionId session_;
};

}  // namespace

VirtualScreen::VirtualScreen(PageContext& context, Tabs& tabs, Runtime& runtime, VirtualTime& time)
    : context_(context), tabs_(tabs), runtime_(runtime), time_(time) {
  context_.cdp.On("Page.frameNavigated", [this](auto&, auto&) { changed_ = true; });
  context_.cdp.On("Runtime.executionContextCreated", [this](auto&, const Json& event) {
    if (event["context"]["auxData"]["isDefault"].boolean()) aligned_tab_ = 0;
  });
  runtime_.On("needsDisplay", [this](auto&, auto&) { context_.launch_needs_display = true; });
  runtime_.On("video", [this](const World& from, auto&) {
    if (const std::shared_ptr<Tab> tab = tabs_.TabOf(from.session)) tab->has_video = true;
  });
}

absl::Status VirtualScreen::Draw() {
  const std::shared_ptr<Tab> tab = tabs_.current();
  if (tab->number != aligned_tab_) return DrawFirstFrame(*tab);
  if (context_.launch_needs_display || context_.step_needs_display || tab->has_video)
    return NoteDamage(time_.Draw(*tab, 0));
  undisplayed_ = true;
  return cdp::UnlessGone(time_.Draw(*tab, 0, {{"noDisplayUpdates", true}}).status());
}

absl::Status VirtualScreen::Display() {
  context_.step_needs_display = true;
  const std::shared_ptr<Tab> tab = tabs_.current();
  if (!undisplayed_) return absl::OkStatus();
  const FrozenAnimations frozen(context_.cdp, *tab);
  return DrawAside(*tab);
}

absl::StatusOr<Json> VirtualScreen::AwaitDrawing(const cdp::Connection::Pending& pending,
                                                 absl::FunctionRef<void()> nudge) {
  const std::shared_ptr<Tab> tab = tabs_.current();
  const FrozenAnimations frozen(context_.cdp, *tab);
  for (bool answered = false; !answered;) {
    RETURN_IF_ERROR(time_.RunTasks(*tab));
    RETURN_IF_ERROR(DrawAside(*tab));
    nudge();
    ASSIGN_OR_RETURN(answered, context_.cdp.WaitUntil([&] { return pending.result->has_value(); },
                                                      absl::Now() + absl::Milliseconds(20), pending.method));
  }
  changed_ = true;
  return **pending.result;
}

absl::Status VirtualScreen::AwaitVideos() {
  const std::shared_ptr<Tab> tab = tabs_.current();
  if (!tab->has_video) return absl::OkStatus();
  const FrozenAnimations frozen(context_.cdp, *tab);
  for (const absl::Time deadline = absl::Now() + kVideoPatience;;) {
    RETURN_IF_ERROR(DrawAside(*tab));
    if (absl::Now() > deadline) return runtime_.EvaluateInFrames(*tab, "__retake.giveUpPictures()").status();
    ASSIGN_OR_RETURN(const auto waits, runtime_.EvaluateInFrames(*tab, "__retake.awaitsPictures()"));
    if (std::ranges::none_of(waits, [](const auto& wait) { return wait.second.boolean(); })) return absl::OkStatus();
  }
}

absl::Status VirtualScreen::PrepareCapture(Tab& tab) {
  RETURN_IF_ERROR(FinishCapture());
  context_.step_needs_display = false;
  // A video's pictures come in their own time, and may be between two frames.
  changed_ = changed_ || tab.has_video;
  // This frame has the damage of all that were not displayed, so only the next tells whether the page is at rest.
  const bool catches_up = undisplayed_;
  if (catches_up) RETURN_IF_ERROR(NoteDamage(time_.Draw(tab, kPictureOffsetUs - 200)));
  // An animation that nothing had moved so far may show in the picture's own frame.
  if (catches_up ? !at_rest_ : !changed_) RETURN_IF_ERROR(NoteDamage(time_.Draw(tab, kPictureOffsetUs - 100)));
  return absl::OkStatus();
}

absl::Status VirtualScreen::SkipCapture() {
  const std::shared_ptr<Tab> tab = tabs_.current();
  RETURN_IF_ERROR(PrepareCapture(*tab));
  return at_rest_ ? absl::OkStatus() : NoteDamage(time_.Draw(*tab, kPictureOffsetUs));
}

absl::StatusOr<std::string> VirtualScreen::Capture() {
  const std::shared_ptr<Tab> tab = tabs_.current();
  RETURN_IF_ERROR(PrepareCapture(*tab));
  while (changed_) {
    const JsonObject png{{"format", "png"}, {"optimizeForSpeed", true}};
    ASSIGN_OR_RETURN(const Json frame, time_.Draw(*tab, kPictureOffsetUs, {{"screenshot", png}}));
    if (!frame["screenshotData"].exists()) continue;
    picture_ = frame["screenshotData"].bytes();
    changed_ = false;
    // The frame after a picture always counts as changed. On a page at rest, it is safe to get that one over with.
    if (at_rest_ && !tab->has_video) redraw_ = time_.Redraw(*tab);
  }
  return picture_;
}

absl::Status VirtualScreen::FinishCapture() {
  const std::optional<cdp::Connection::Pending> redraw = std::exchange(redraw_, std::nullopt);
  return redraw ? cdp::UnlessGone(context_.cdp.Await(*redraw).status()) : absl::OkStatus();
}

absl::Status VirtualScreen::NoteDamage(const absl::StatusOr<Json>& frame) {
  undisplayed_ = false;
  at_rest_ = frame.ok() && !(*frame)["hasDamage"].boolean();
  changed_ = changed_ || !at_rest_;
  return cdp::UnlessGone(frame.status());
}

absl::StatusOr<bool> VirtualScreen::DrawSeen(const Tab& tab, absl::FunctionRef<absl::StatusOr<Json>()> draw) {
  const World world = tab.frames.front().isolated;
  RETURN_IF_ERROR(cdp::UnlessGone(runtime_.Evaluate(world, "dom.watchForFrame()").status()));
  RETURN_IF_ERROR(NoteDamage(draw()));
  const absl::StatusOr<Json> seen = runtime_.Evaluate(world, "dom.wasDrawn()");
  return seen.ok() && seen->boolean();
}

absl::Status VirtualScreen::DrawAside(Tab& tab) {
  return DrawSeen(tab, [&] { return time_.DrawAside(tab); }).status();
}

// Blink rounds the time from a document's origin to a frame, up or down at random, unless it is a multiple of
// 100 µs. Stopping a timeline for one frame moves its origin to such a multiple.
absl::Status VirtualScreen::DrawFirstFrame(Tab& tab) {
  changed_ = true;
  // The first frames of a new tab or document may go nowhere. A page that still waits for its styles takes none.
  ASSIGN_OR_RETURN(drew_, DrawSeen(tab, [&] { return time_.Draw(tab, 0); }));
  for (int tries = 1; !drew_; ++tries) {
    if (tries == kMaxUnseenFrames) return absl::OkStatus();
    ASSIGN_OR_RETURN(drew_, DrawSeen(tab, [&] { return time_.DrawAside(tab); }));
  }
  aligned_tab_ = tab.number;
  const FrozenAnimations frozen(context_.cdp, tab);
  for (const Frame& frame : tab.frames) {
    if (frame.isolated.context != 0) runtime_.Start(frame.isolated, "dom.startSvgClocks()");
  }
  // A new tab's window may still be taking its size, and starts no animation until it has.
  at_rest_ = false;
  for (int frames = 0; !at_rest_ && frames < kMaxUnseenFrames; ++frames) RETURN_IF_ERROR(DrawAside(tab));
  return absl::OkStatus();
}

}  // namespace retake
