#pragma once

#include <absl/functional/function_ref.h>

#include "harness/driver/driver.h"

namespace retake {

// The time between two steps of one launch. On the virtual clock a page stands still in it, unless a server would drop
// its connection. A replay cannot know what the wall clock did, so all of it is noted for the next step.
class Pause {
 public:
  // `keeps_date` is for a launch that began at the present time.
  Pause(Driver& driver, bool keeps_date) : driver_(driver), keeps_date_(keeps_date) {}

  // A step has ended.
  void Begin();

  // Reads what the browser says, and runs the page as it must, until `woken` or `deadline`.
  absl::Status Spend(absl::FunctionRef<bool()> woken, absl::Time deadline);

  // Does to the page what a recording's pause did.
  absl::Status Repeat(const v1::Pause& recorded);

  // An action has come. Brings the page's date up to the present, and returns all that was done. If the action is
  // then refused, the pause goes on.
  v1::Pause End();

 private:
  // How long the page must run now. Zero if it need not.
  absl::Duration DueRun() const;
  absl::Status Run(uint32_t ms);
  void ShiftDate(uint64_t ms);

  Driver& driver_;
  const bool keeps_date_;
  v1::Pause done_;
  // The wall time that the page has been brought to.
  absl::Time ran_until_ = absl::Now();
};

}  // namespace retake
