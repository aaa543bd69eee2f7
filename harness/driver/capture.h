#pragma once

#include "harness/driver/driver.h"

namespace retake {

// Gives a step its picture and its title. `wanted` says of what the picture is. Errors are as those of Perform.
absl::Status Capture(Driver& driver, const v1::TakeScreenshot& wanted, v1::Step& step);

}  // namespace retake
