#include <algorithm>
#include <optional>

#include "harness/page/clock.h"
#include "harness/page/service_workers.h"
#include "harness/page/virtual_screen.h"
#include "harness/page/virtual_time.h"

namespace retake {
namespace {

constexpr absl::Duration kPollPeriod = absl::Microseconds(500);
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

// The page's time moves only when it is told to. VirtualScreen does the drawing.
class VirtualClock : public Clock {
 public:
  VirtualClock(PageContext& context, Tabs& tabs, Runtime& runtime, Console& console)
      : context_(context),
        tabs_(tabs),
        runtime_(runtime),
        console_(console),
        service_workers_(context, runtime),
        time_(context, tabs),
        screen_(context, tabs, runtime, time_) {
    context_.cdp.On("Page.frameNavigated", [this](auto&, auto&) { active_ = true; });
    for (const char* event :
         {"Runtime.executionContextCreated", "Runtime.executionContextDestroyed", "Runtime.executionContextsCleared"}) {
      context_.cdp.On(event, [this](auto&, auto&) { ++invalidations_; });
    }
    runtime_.On("probeInvalidated", [this](auto&, auto&) { ++invalidations_; });
  }

  absl::Status Advance(int64_t ms) override {
    context_.virtual_page_time += ms;
    timer_is_due_ = timers_.next_timer <= ms;
    ++invalidations_;
    for (const std::shared_ptr<Tab>& tab : tabs_.all()) runtime_.AnnouncePageTime(*tab);
    service_workers_.AnnouncePageTime();
    return time_.Advance(ms);
  }

  absl::StatusOr<PendingWork> Flush(bool with_motion) override {
    Stall stall;
    // With one frame there is no order to keep, so it need not be asked first.
    const std::vector<Frame>& frames = tabs_.current()->frames;
    if (std::exchange(timer_is_due_, false) && tabs_.all().size() == 1 && frames.size() == 1 &&
        frames.front().main.context != 0 && !context_.expected.Any())
      runtime_.Start(frames.front().main, "__retake.run()");
    for (;;) {
      RETURN_IF_ERROR(RunTasksUntilNothingIsExpected());
      if (!with_motion && invalidations_ == invalidations_at_probe_ && tabs_.all().size() == 1 &&
          service_workers_.empty() && !context_.expected.Any())
        return timers_;
      const int64_t invalidations = invalidations_;
      ASSIGN_OR_RETURN(const std::optional<PendingWork> work, ProbeOrResume(with_motion, stall));
      if (!work) {
        ++invalidations_;
        continue;
      }
      invalidations_at_probe_ = invalidations;
      timers_ = {.next_timer = work->next_timer, .awaited_timer = work->awaited_timer};
      RETURN_IF_ERROR(console_.CollectFromWorkers());
      if (!context_.expected.Any()) return *work;
    }
  }

  absl::Status Draw() override { return screen_.Draw(); }
  absl::Status Display() override { return screen_.Display(); }
  absl::Status SkipCapture() override { return screen_.SkipCapture(); }
  bool drew() const override { return screen_.drew(); }
  absl::StatusOr<Json> AwaitDrawing(const cdp::Connection::Pending& pending, absl::FunctionRef<void()> nudge) override {
    return screen_.AwaitDrawing(pending, nudge);
  }
  absl::Status AwaitVideos() override { return screen_.AwaitVideos(); }
  absl::StatusOr<std::string> Capture() override { return screen_.Capture(); }
  absl::Status FinishCapture() override { return screen_.FinishCapture(); }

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

  // The page's pending work, or nothing if a frame has more to do. Frames take turns, so that their order is fixed.
  absl::StatusOr<std::optional<PendingWork>> ProbeOrResume(bool with_motion, Stall& stall) {
    std::vector<std::pair<World, Json>> probes;
    for (const std::shared_ptr<Tab>& tab : std::vector(tabs_.all())) {
      ASSIGN_OR_RETURN(const auto of_frames,
                       runtime_.EvaluateInFrames(*tab, ProbeExpression(with_motion && tab == tabs_.current())));
      for (const auto& [world, probe] : of_frames) time_.Compare(*tab, probe["browserTime"].integer());
      probes.insert(probes.end(), of_frames.begin(), of_frames.end());
    }
    ASSIGN_OR_RETURN(const auto of_workers, service_workers_.Probe());
    probes.insert(probes.end(), of_workers.begin(), of_workers.end());
    for (const auto& [world, probe] : probes) active_ = active_ || probe["active"].boolean();

    PendingWork work;
    std::optional<World> due;
    for (const auto& [world, probe] : probes) {
      work.Add(probe);
      if (!due && probe["due"].boolean()) due = world;
      if (!probe["waitingFor"].exists() && !probe["closing"].boolean()) continue;
      if (stall.HasLasted(world, probe)) runtime_.Start(world, "__retake.giveUp()");
      RETURN_IF_ERROR(
          context_.cdp.WaitUntil([] { return false; }, absl::Now() + kPollPeriod, probe["waitingFor"].view()).status());
      return std::nullopt;
    }
    if (!due) return work;
    runtime_.Start(*due, "__retake.run()");
    return std::nullopt;
  }

  PageContext& context_;
  Tabs& tabs_;
  Runtime& runtime_;
  Console& console_;
  ServiceWorkers service_workers_;
  VirtualTime time_;
  VirtualScreen screen_;
  // Counts what may have put the last probe out of date: time, a document, or a script's own word. Until it rises,
  // `timers_` hold.
  int64_t invalidations_ = 1;
  int64_t invalidations_at_probe_ = 0;
  PendingWork timers_;
  bool timer_is_due_ = false;
};

}  // namespace

std::unique_ptr<Clock> MakeVirtualClock(PageContext& context, Tabs& tabs, Runtime& runtime, Console& console) {
  return std::make_unique<VirtualClock>(context, tabs, runtime, console);
}

}  // namespace retake
