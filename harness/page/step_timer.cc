#include "harness/page/step_timer.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include <absl/time/clock.h>

#include "base/protobuf.h"

namespace retake {

void StepTimer::Start(absl::Time arrived) {
  started_ = entered_ = std::min(arrived, absl::Now());
  current_ = kQueue;
  spent_ = {};
}

StepTimer::Part StepTimer::Enter(Part part) {
  const absl::Time now = absl::Now();
  spent_[current_] += now - std::exchange(entered_, now);
  return std::exchange(current_, part);
}

void StepTimer::Backdate(Part part, absl::Time start) {
  const absl::Time now = absl::Now();
  start = std::max(start, entered_);
  spent_[current_] += start - entered_;
  spent_[part] += now - start;
  entered_ = now;
}

v1::Timing StepTimer::Read() {
  Enter(current_);
  const auto ms = [&](Part part) { return absl::ToDoubleMilliseconds(spent_[part]); };
  v1::Timing timing;
  *timing.mutable_started_at() = ToTimestamp(started_);
  timing.set_total_ms(absl::ToDoubleMilliseconds(std::accumulate(spent_.begin(), spent_.end(), absl::Duration())));
  timing.set_queue_ms(ms(kQueue));
  timing.set_input_ms(ms(kInput));
  timing.set_network_ms(ms(kNetwork));
  timing.set_page_ms(ms(kPage));
  timing.set_capture_ms(ms(kCapture));
  timing.set_write_ms(ms(kWrite));
  return timing;
}

}  // namespace retake
