#include "flow/runner.h"

namespace retake {

absl::Status RunFlow(const FlowPlan& plan, const StepListener& on_step) {
  Session session(plan.session);
  const std::stop_callback cancel(plan.stop, [&] { session.Cancel(); });
  absl::Status status;
  for (size_t i = 0; i < plan.actions.size() && status.ok(); ++i) {
    if (plan.actions[i].has_close() && !session.is_open()) continue;
    const absl::StatusOr<v1::Step> step = session.Act(plan.actions[i]);
    if (!step.ok()) {
      session.Finish(step.status().message()).IgnoreError();  // The first fault is the one to report.
      return WithContext(step.status(), plan.places[i]);
    }
    status = on_step(i, *step, session);
    if (step->error().session_closed()) break;
  }
  if (absl::IsCancelled(status)) return session.Finish();
  status.Update(session.Finish(status.message()));
  return status;
}

}  // namespace retake
