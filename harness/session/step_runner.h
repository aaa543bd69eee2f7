#pragma once

#include "harness/driver/driver.h"

namespace retake {

// Performs a valid action, lets the page settle and takes the picture. All that came of it, a failure too, goes into
// `step`. If the step's error says that the session is closed, the driver can do nothing more.
void RunStep(const v1::Action& action, Driver& driver, v1::Step& step);

}  // namespace retake
