#pragma once

#include "harness/driver/driver.h"

namespace retake {

// Gives a step its picture and its title. `action` says of what the picture is. Errors are as those of Perform.
// A step that has a picture already keeps it, unless one of an element, a story or the full page is wanted.
absl::Status Capture(Driver& driver, const v1::Action& action, v1::Step& step);

// With Settings.still_pictures the page stays as its picture shows it, for those who read it after the step. This lets
// it go on. Call it before each action.
absl::Status ReleasePage(Driver& driver);

}  // namespace retake
