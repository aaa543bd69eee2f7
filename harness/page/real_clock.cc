#include "harness/page/clock.h"

namespace retake {
namespace {

// The page runs by itself, so moving its time is waiting.
class RealClock : public Clock {
 public:
  RealClock(PageContext& context, Tabs& tabs, Runtime& runtime) : context_(context), tabs_(tabs), runtime_(runtime) {
    context_.cdp.On("Page.frameNavigated", [this](auto&, auto&) { active_ = true; });
  }

  absl::Status Advance(int64_t ms) override {
    // Drawing takes a tick by itself.
    const absl::Time end = absl::Now() + absl::Milliseconds(ms - kTickMs);
    return context_.cdp.WaitUntil([] { return false; }, end, "time to pass").status();
  }

  absl::StatusOr<PendingWork> Flush(bool with_motion) override {
    for (;;) {
      const auto met = [&] { return !context_.expected.Any(); };
      while (!met()) {
        RETURN_IF_ERROR(context_.cdp.WaitUntil(met, absl::Now() + absl::Milliseconds(50), "the page to load").status());
      }
      PendingWork work;
      for (const std::shared_ptr<Tab>& tab : std::vector(tabs_.all())) {
        ASSIGN_OR_RETURN(const auto probes,
                         runtime_.EvaluateInFrames(*tab, ProbeExpression(with_motion && tab == tabs_.current())));
        for (const auto& [world, probe] : probes) {
          work.Add(probe);
          active_ = active_ || probe["active"].boolean();
          if (probe["waitingFor"].exists() || probe["closing"].boolean()) work.awaited_timer = work.next_timer = 0;
        }
      }
      if (met()) return work;
    }
  }

  absl::Status Draw() override {
    const std::shared_ptr<Tab> tab = tabs_.current();
    if (std::exchange(in_front_, tab->number) != tab->number) context_.cdp.Post(tab->session, "Page.bringToFront");
    // A document is announced before its worlds. Without one to ask, a tick would take no time.
    const auto has_world = [&] { return tab->frames.front().isolated.context != 0 || tab != tabs_.current(); };
    RETURN_IF_ERROR(context_.cdp.WaitUntil(has_world, absl::Now() + absl::Seconds(1), "a new document").status());
    const absl::StatusOr<Json> drawn = runtime_.Evaluate(tab->frames.front().isolated, "dom.nextFrame()");
    drew_ = !drawn.ok() || drawn->boolean();
    return context_.cdp.failure();
  }

  bool drew() const override { return drew_; }

  absl::StatusOr<Json> AwaitDrawing(const cdp::Connection::Pending& pending, absl::FunctionRef<void()>) override {
    return context_.cdp.Await(pending);
  }

  absl::StatusOr<std::string> Capture() override {
    for (;;) {
      // The browser never answers if the document is replaced while it takes the picture.
      const std::shared_ptr<Tab> tab = tabs_.current();
      const int commits = tab->commits;
      const auto shot = context_.cdp.Send(tab->session, "Page.captureScreenshot", {{"optimizeForSpeed", true}});
      RETURN_IF_ERROR(
          context_.cdp.Expect([&] { return shot.result->has_value() || tab->commits != commits; }, "a picture"));
      if (shot.result->has_value() && (*shot.result)->ok()) return (***shot.result)["data"].bytes();
      RETURN_IF_ERROR(Draw());
    }
  }

 private:
  PageContext& context_;
  Tabs& tabs_;
  Runtime& runtime_;
  int in_front_ = 1;
  bool drew_ = true;
};

}  // namespace

std::unique_ptr<Clock> MakeRealClock(PageContext& context, Tabs& tabs, Runtime& runtime) {
  return std::make_unique<RealClock>(context, tabs, runtime);
}

}  // namespace retake
