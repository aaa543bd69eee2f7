#pragma once

#include "harness/driver/driver.h"

namespace retake {

// With Settings.still_pictures, hides the caret and freezes endless animations at a fixed phase, in the current tab.
absl::Status Freeze(Driver& driver);

// Lets the page go on from a picture, as if it had never been frozen. Call it before the page is given anything.
absl::Status ReleaseStill(Driver& driver);

}  // namespace retake
