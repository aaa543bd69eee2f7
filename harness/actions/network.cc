#include "harness/actions/perform.h"

namespace retake {

absl::Status Perform(Driver& driver, const v1::ChangeNetwork& change, v1::Step&) {
  driver.requests.answers().mocks().Change(change);
  return absl::OkStatus();
}

}  // namespace retake
