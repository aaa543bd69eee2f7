#pragma once

#include "harness/driver/driver.h"

namespace retake {

// Does what a valid action says, short of settling and of taking the picture, and notes in `step` what it hit.
// A launch only loads its URL, which must be complete. If the connection has not failed, an error is one of:
//   NOT_FOUND    no element matches a target
//   UNAVAILABLE  a page did not load
//   any other    the page's state did not allow the action
absl::Status Perform(const v1::Action& action, Driver& driver, v1::Step& step);

}  // namespace retake
