#include <algorithm>
#include <optional>

#include "harness/page/clock.h"
#include "harness/page/virtual_time.h"

namespace retake {
namespace {

// A picture's frame has a fixed time, whatever other frames its tick had.
constexpr int64_t kPictureOffsetUs = 8000;
constexpr absl::Duration kPollPeriod = absl::Microseconds(500);
constexpr int kMaxUnseenFrames = 10;
// The page may make this many thousand tasks, one from the other, before the clock goes on without them.
constexpr int kMaxRoundsOfTasks = 50;
// The wall time that the clock waits for a worker, for storage and the like.
constexpr absl::Duration kJobPatience = absl::Seconds(5);

// Notices when a frame's loop has waited too long for one thing.
class Stall {
 public:
  bool HasLasted(const World& world, const Json& probe) {
    const std::pair wait(world, probe["waits"].integer());
    if (std::exchange(wait_, wait) != wait) std::tie(since_, rounds_) = std::pair(absl::Now(), 0);
    return probe["waitingFor"].view() == "tasks" ? ++rounds_ > kMaxRoundsOfTasks : absl::Now() - since_ > kJobPatience;
  }

 private:
  std::pair<World, int64_t> wait_;
  absl::Time since_;
  int rounds_ = 0;
};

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

// The page's time moves only when it is told to, and frames are drawn only when they are asked for.
class VirtualClock : public Clock {
 public:
  VirtualClock(PageContext& context, Tabs& tabs, Runtime& runtime, Console& console)
      : context_(context), tabs_(tabs), runtime_(runtime), console_(console), time_(context, tabs) {
    context_.cdp.On("Page.frameNavigated", [this](auto&, auto&) { active_ = changed_ = true; });
    context_.cdp.On("Runtime.executionContextCreated", [this](auto&, const Json& event) {
      if (event["context"]["auxData"]["isDefault"].boolean()) aligned_tab_ = 0;
    });
    for (const char* event :
         {"Runtime.executionContextCreated", "Runtime.executionContextDestroyed", "Runtime.executionContextsCleared"}) {
      context_.cdp.On(event, [this](auto&, auto&) { ++stirs_; });
    }
    runtime_.On("stirred", [this](auto&, auto&) { ++stirs_; });
    runtime_.On("video", [this](const World& from, auto&) {
      if (const std::shared_ptr<Tab> tab = tabs_.TabOf(from.session)) tab->has_video = true;
    });
  }

  absl::Status Advance(int64_t ms) override {
    context_.virtual_tick += ms;
    ++stirs_;
    for (const std::shared_ptr<Tab>& tab : tabs_.all()) runtime_.AnnounceTick(*tab);
    return time_.Advance(ms);
  }

  absl::StatusOr<Standing> Flush(bool with_motion) override {
    Stall stall;
    for (;;) {
      RETURN_IF_ERROR(RunTasksUntilNothingIsExpected());
      if (!with_motion && stirs_ == probed_stirs_ && tabs_.all().size() == 1 && !context_.expected.Any())
        return timers_;
      const int64_t stirs = stirs_;
      ASSIGN_OR_RETURN(const std::optional<Standing> standing, ProbeOrResume(with_motion, stall));
      if (!standing) {
        ++stirs_;
        continue;
      }
      probed_stirs_ = stirs;
      timers_ = {.next_timer = standing->next_timer, .awaited_timer = standing->awaited_timer};
      RETURN_IF_ERROR(console_.CollectFromWorkers());
      if (!context_.expected.Any()) return *standing;
    }
  }

  absl::Status Draw() override {
    const std::shared_ptr<Tab> tab = tabs_.current();
    return tab->number == aligned_tab_ ? NoteDamage(time_.Draw(*tab, 0)) : DrawFirstFrame(*tab);
  }

  absl::StatusOr<Json> AwaitDrawing(const cdp::Connection::Pending& pending, absl::FunctionRef<void()> nudge) override {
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

  absl::Status AwaitVideos() override {
    const std::shared_ptr<Tab> tab = tabs_.current();
    if (!tab->has_video) return absl::OkStatus();
    const FrozenAnimations frozen(context_.cdp, *tab);
    for (const absl::Time deadline = absl::Now() + kJobPatience;;) {
      RETURN_IF_ERROR(DrawAside(*tab));
      if (absl::Now() > deadline) return runtime_.EvaluateInFrames(*tab, "__retake.giveUpPictures()").status();
      ASSIGN_OR_RETURN(const auto waits, runtime_.EvaluateInFrames(*tab, "__retake.awaitsPictures()"));
      if (std::ranges::none_of(waits, [](const auto& wait) { return wait.second.boolean(); })) return absl::OkStatus();
    }
  }

  absl::StatusOr<std::string> Capture() override {
    RETURN_IF_ERROR(FinishCapture());
    const std::shared_ptr<Tab> tab = tabs_.current();
    // A video's pictures come in their own time, and may be between two frames.
    changed_ = changed_ || tab->has_video;
    // An animation that nothing had moved so far may show in the picture's own frame.
    if (!changed_) RETURN_IF_ERROR(NoteDamage(time_.Draw(*tab, kPictureOffsetUs - 100)));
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

  absl::Status FinishCapture() override {
    const std::optional<cdp::Connection::Pending> redraw = std::exchange(redraw_, std::nullopt);
    return redraw ? cdp::UnlessGone(context_.cdp.Await(*redraw).status()) : absl::OkStatus();
  }

 private:
  absl::Status RunTasksUntilNothingIsExpected() {
    const auto met = [&] { return !context_.expected.Any(); };
    for (bool quiet = false; !quiet;) {
      ASSIGN_OR_RETURN(quiet, context_.cdp.WaitUntil(met, absl::Now() + kPollPeriod, "the page to load"));
      const int64_t added = context_.expected.added();
      for (const std::shared_ptr<Tab>& tab : std::vector(tabs_.all())) RETURN_IF_ERROR(time_.RunTasks(*tab));
      // What came as a budget ran out has left its tasks for the next.
      quiet = quiet && context_.expected.added() == added;
    }
    return absl::OkStatus();
  }

  // How the page stands, or nothing if a frame has more to do. Frames take turns, so that their order is fixed.
  absl::StatusOr<std::optional<Standing>> ProbeOrResume(bool with_motion, Stall& stall) {
    Standing standing;
    std::optional<World> due;
    for (const std::shared_ptr<Tab>& tab : std::vector(tabs_.all())) {
      ASSIGN_OR_RETURN(const auto probes,
                       runtime_.EvaluateInFrames(*tab, ProbeExpression(with_motion && tab == tabs_.current())));
      for (const auto& [world, probe] : probes) active_ = active_ || probe["active"].boolean();
      for (const auto& [world, probe] : probes) {
        time_.Compare(*tab, probe["browserTime"].integer());
        standing.Add(probe);
        if (!due && probe["due"].boolean()) due = world;
        if (!probe["waitingFor"].exists() && !probe["closing"].boolean()) continue;
        if (stall.HasLasted(world, probe)) runtime_.Start(world, "__retake.giveUp()");
        RETURN_IF_ERROR(
            context_.cdp.WaitUntil([] { return false; }, absl::Now() + kPollPeriod, probe["waitingFor"].view())
                .status());
        return std::nullopt;
      }
    }
    if (!due) return standing;
    runtime_.Start(*due, "__retake.run()");
    return std::nullopt;
  }

  absl::Status NoteDamage(const absl::StatusOr<Json>& frame) {
    at_rest_ = frame.ok() && !(*frame)["hasDamage"].boolean();
    changed_ = changed_ || !at_rest_;
    return cdp::UnlessGone(frame.status());
  }

  // Draws a frame in which the documents read their clocks. Says whether it reached the page.
  absl::StatusOr<bool> DrawSeen(const Tab& tab, absl::FunctionRef<absl::StatusOr<Json>()> draw) {
    const World world = tab.frames.front().isolated;
    RETURN_IF_ERROR(cdp::UnlessGone(runtime_.Evaluate(world, "dom.watchForFrame()").status()));
    RETURN_IF_ERROR(NoteDamage(draw()));
    const absl::StatusOr<Json> seen = runtime_.Evaluate(world, "dom.wasDrawn()");
    return seen.ok() && seen->boolean();
  }

  absl::Status DrawAside(Tab& tab) {
    return DrawSeen(tab, [&] { return time_.DrawAside(tab); }).status();
  }

  // Blink rounds the time from a document's origin to a frame, up or down at random, unless it is a multiple of
  // 100 µs. Stopping a timeline for one frame moves its origin to such a multiple.
  absl::Status DrawFirstFrame(Tab& tab) {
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

  PageContext& context_;
  Tabs& tabs_;
  Runtime& runtime_;
  Console& console_;
  VirtualTime time_;
  // The tab whose documents have all had their first frame, or 0.
  int aligned_tab_ = 0;
  // The last picture, which stands until a frame has changed something.
  std::string picture_;
  bool changed_ = true;
  // The last frame changed nothing.
  bool at_rest_ = false;
  std::optional<cdp::Connection::Pending> redraw_;
  // Counts what may have given the page work: time, a document, or a script's own word. Until it rises, `timers_`
  // stand.
  int64_t stirs_ = 1;
  int64_t probed_stirs_ = 0;
  Standing timers_;
};

}  // namespace

std::unique_ptr<Clock> MakeVirtualClock(PageContext& context, Tabs& tabs, Runtime& runtime, Console& console) {
  return std::make_unique<VirtualClock>(context, tabs, runtime, console);
}

}  // namespace retake
