#include "harness/session/pause.h"

#include <algorithm>

#include "base/protobuf.h"
#include "harness/driver/capture.h"

namespace retake {
namespace {

// The page's own heartbeats are at most this late. A client that pauses for less never sees the page move.
constexpr absl::Duration kLongestRun = absl::Seconds(1);
// The same for its answers to a server's.
constexpr absl::Duration kShortestRun = absl::Milliseconds(250);
// A server's clock runs on while the page waits for it. With this lead, what it dates still lies in the page's past.
constexpr absl::Duration kDateLead = absl::Seconds(1);
// A session whose steps follow each other quickly never lags by more, and so keeps its date and its time together.
constexpr absl::Duration kUnnoticedLag = absl::Milliseconds(750);

}  // namespace

void Pause::Begin() {
  done_.Clear();
  ran_until_ = absl::Now();
}

absl::Status Pause::Spend(absl::FunctionRef<bool()> woken, absl::Time deadline) {
  while (!woken() && absl::Now() < deadline) {
    if (const absl::Duration due = DueRun(); due > absl::ZeroDuration()) {
      ran_until_ = absl::Now();
      RETURN_IF_ERROR(Run(absl::ToInt64Milliseconds(due)));
    }
    const bool may_run =
        driver_.context.is_virtual() && (driver_.streams.AwaitsServer() || driver_.gate.AwaitsServer());
    const absl::Time next_look = may_run ? std::min(deadline, absl::Now() + (kShortestRun / 4)) : deadline;
    RETURN_IF_ERROR(driver_.context.cdp.WaitUntil(woken, next_look, "the next action").status());
  }
  return absl::OkStatus();
}

absl::Status Pause::Repeat(const v1::Pause& recorded) {
  if (!driver_.context.is_virtual()) return absl::OkStatus();
  for (const uint32_t ms : recorded.run_ms()) RETURN_IF_ERROR(Run(ms));
  ShiftDate(recorded.date_shift_ms());
  return absl::OkStatus();
}

v1::Pause Pause::End() {
  const PageContext& context = driver_.context;
  const absl::Time date =
      FromTimestamp(context.settings.start_time()) + absl::Milliseconds(context.page_time() + context.date_shift_ms);
  const absl::Duration lag = absl::Now() - date;
  if (keeps_date_ && context.is_virtual() && lag > (context.date_shift_ms == 0 ? kUnnoticedLag : -kDateLead))
    ShiftDate(absl::ToInt64Milliseconds(lag + kDateLead));
  return done_;
}

absl::Duration Pause::DueRun() const {
  if (!driver_.context.is_virtual()) return absl::ZeroDuration();
  const absl::Duration stood = absl::Now() - ran_until_;
  // A long poll is a connection too, whose server waits for the next one.
  const bool has_news = driver_.streams.HasArrivals() || driver_.gate.HasLateAnswer();
  const bool is_due = (stood >= kLongestRun && (has_news || driver_.streams.AwaitsServer())) ||
                      (stood >= kShortestRun && has_news && !done_.run_ms().empty());
  return is_due ? std::min(stood, 2 * kLongestRun) : absl::ZeroDuration();
}

absl::Status Pause::Run(uint32_t ms) {
  done_.add_run_ms(ms);
  driver_.BeginStep({});
  absl::Status status = ReleasePage(driver_);
  if (status.ok()) status = driver_.settler.RunInPause(ms);
  driver_.EndStep();
  return status;
}

void Pause::ShiftDate(uint64_t ms) {
  if (ms == 0) return;
  done_.set_date_shift_ms(done_.date_shift_ms() + ms);
  driver_.context.date_shift_ms += static_cast<int64_t>(ms);
  for (const std::shared_ptr<Tab>& tab : driver_.tabs.all()) driver_.runtime.AnnouncePageTime(*tab);
}

}  // namespace retake
