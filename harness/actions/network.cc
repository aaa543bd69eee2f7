#include "harness/actions/perform.h"

namespace retake {

absl::Status Perform(Driver& driver, const v1::ChangeNetwork& change, v1::Step&) {
  driver.requests.answers().ChangeNetwork(change);
  driver.requests.ReleaseHolds(/*step_is_over=*/false);
  return absl::OkStatus();
}

}  // namespace retake
