#pragma once

// From a target to the element and the point that an action uses.

#include "harness/driver/driver.h"

namespace retake {

// Picks a target's element, and scrolls it into view.
absl::StatusOr<Dom::Subject> Reveal(Driver& driver, const v1::Target& target);

// Notes a picked element in `step` as the one that was hit.
absl::Status NoteElement(Driver& driver, const Dom::Subject& subject, v1::Step& step);

// Where a target is. Notes in `step` what a click there would hit.
absl::StatusOr<v1::Point> Aim(Driver& driver, const v1::Target& target, v1::Step& step);

// Moves the pointer to a target. With none, it stays, or goes to the viewport's centre if it has never moved.
absl::Status PointAt(Driver& driver, const v1::Target& target, v1::Step& step);

}  // namespace retake
