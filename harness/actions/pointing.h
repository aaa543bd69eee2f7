#pragma once

// The actions of the mouse. Each notes in `step` the element that it hit.

#include "harness/driver/driver.h"

namespace retake {

// Picks a target's element, and scrolls it into view.
absl::StatusOr<Dom::Subject> Reveal(Driver& driver, const v1::Target& target);

// Notes a picked element in `step` as the one that was hit.
absl::Status NoteElement(Driver& driver, const Dom::Subject& subject, v1::Step& step);

// Moves the pointer to a target. With none, it stays, or goes to the viewport's centre if it has never moved.
absl::Status PointAt(Driver& driver, const v1::Target& target, v1::Step& step);

absl::Status Click(Driver& driver, const v1::Click& click, v1::Step& step);
absl::Status Drag(Driver& driver, const v1::Drag& drag, v1::Step& step);

}  // namespace retake
