#pragma once

#include <array>

#include <absl/cleanup/cleanup.h>
#include <absl/time/time.h>

#include "retake/v1/step.pb.h"

namespace retake {

// Charges each moment of a step to one of the parts of v1::Timing.
class StepTimer {
 public:
  enum Part { kQueue, kInput, kNetwork, kPage, kCapture, kWrite, kPartCount };

  // Begins a step, in kQueue.
  void Start(absl::Time arrived);

  // Returns the part that ends.
  Part Enter(Part part);

  // Enters `part` until the result goes out of scope.
  [[nodiscard]] auto During(Part part) {
    return absl::Cleanup([this, outer = Enter(part)] { Enter(outer); });
  }

  // Charges the time from `start` until now to `part`, as far as it lies in the current one.
  void Backdate(Part part, absl::Time start);

  absl::Duration spent(Part part) const { return spent_[part]; }

  v1::Timing Read();

 private:
  absl::Time started_;
  absl::Time entered_;
  Part current_ = kQueue;
  std::array<absl::Duration, kPartCount> spent_;
};

}  // namespace retake
