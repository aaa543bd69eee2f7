#include "harness/session/step_runner.h"

#include "harness/actions/aiming.h"
#include "harness/actions/table.h"
#include "harness/driver/capture.h"

namespace retake {
namespace {

constexpr size_t kMaxErrorText = 900;
constexpr size_t kMaxStepUrl = 8000;

v1::ErrorKind ErrorKindOf(const v1::Action& action, const absl::Status& status, bool fatal) {
  if (absl::IsDeadlineExceeded(status)) return v1::ERROR_KIND_TIMEOUT;
  if (absl::IsCancelled(status)) return v1::ERROR_KIND_CANCELLED;
  if (fatal) return v1::ERROR_KIND_CRASH;
  if (action.has_expect() || action.has_story()) return v1::ERROR_KIND_EXPECTATION;
  if (absl::IsNotFound(status)) return v1::ERROR_KIND_TARGET_NOT_FOUND;
  return absl::IsUnavailable(status) ? v1::ERROR_KIND_NAVIGATION : v1::ERROR_KIND_ACTION;
}

void ListTabs(Driver& driver, v1::Step& step) {
  for (const std::shared_ptr<Tab>& tab : std::vector(driver.tabs.all())) {
    const Json title = driver.dom.Call({tab->frames.front()}, "title").value_or(Json());
    v1::OpenTab& listed = *step.add_tabs();
    listed.set_url(driver.context.journal.Clean(tab->url, kMaxStepUrl));
    listed.set_title(driver.context.journal.Clean(title.view(), 100));
    listed.set_current(tab == driver.tabs.current());
  }
}

}  // namespace

void RunStep(const v1::Action& action, Driver& driver, v1::Step& step) {
  PageContext& context = driver.context;
  context.timer.Enter(action.has_launch() || action.has_navigate() ? StepTimer::kPage : StepTimer::kInput);
  absl::Status status = ReleasePage(driver);
  if (status.ok()) status = NoteDurableTargets(driver, *step.mutable_action());
  if (status.ok()) status = RowOf(action).perform(driver, action, step);
  driver.input.EndAction();
  context.timer.Enter(StepTimer::kPage);
  status.Update(driver.settler.Settle());
  status.Update(driver.brief_texts.Report());
  status.Update(driver.downloads.Collect());
  context.timer.Enter(StepTimer::kCapture);
  if (status.ok() || !action.has_outline()) status.Update(driver.outliner.Report(action, step));
  if (action.has_tab() || driver.tabs.all().size() > 1) ListTabs(driver, step);
  if (status.ok()) status = Capture(driver, action, step);
  // A failure comes with its evidence.
  if (!status.ok()) Capture(driver, {}, step).IgnoreError();

  const bool fatal = !context.cdp.failure().ok();
  if (fatal) status = context.cdp.failure();
  if (!status.ok()) {
    v1::StepError& error = *step.mutable_error();
    error.set_kind(ErrorKindOf(action, status, fatal));
    error.set_message(context.journal.Clean(status.message(), kMaxErrorText));
    error.set_session_closed(fatal);
  }
  step.set_url(context.journal.Clean(driver.tabs.current()->url, kMaxStepUrl));
  *step.mutable_viewport() = context.settings.viewport();
  if (const std::optional<v1::Point>& pointer = driver.mouse.position()) *step.mutable_pointer() = *pointer;
  driver.tabs.ReportChanges();
  context.journal.MoveInto(step);
}

}  // namespace retake
