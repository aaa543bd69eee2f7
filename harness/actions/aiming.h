#pragma once

// From a target to the element and the point that an action uses.
//
// An element is waited for, in page time. If it never comes, the status is NOT_FOUND, and if it stays disabled or
// covered or is one of several, FAILED_PRECONDITION. A point is never waited for.

#include "harness/driver/driver.h"

namespace retake {

// What an action needs of an element. With Target.force, it needs only that the element is there.
enum class Need {
  kPresence,
  // Nothing covers it.
  kPointer,
  // It is also enabled, and is still under the pointer once that has arrived.
  kPress,
  // As kPress, for a finger, of which the page knows nothing until it touches.
  kTap,
};

// Picks a target's element, and leaves the page as it is.
absl::StatusOr<Dom::Subject> AwaitElement(Driver& driver, const v1::Target& target, bool may_be_hidden = false);

// Picks a target's element, and scrolls it into view.
absl::StatusOr<Dom::Subject> Reveal(Driver& driver, const v1::Target& target);

// As Reveal, for a field that must be enabled and not covered. Notes it in `step`.
absl::StatusOr<Dom::Subject> RevealField(Driver& driver, const v1::Target& target, v1::Step& step);

// Notes a picked element in `step` as the one that was hit.
absl::Status NoteElement(Driver& driver, const Dom::Subject& subject, v1::Step& step);

// Where a target is, once it is in view.
absl::StatusOr<v1::Point> Locate(Driver& driver, const v1::Target& target);

// Moves the pointer to a target. With none, it stays, or goes to the viewport's centre if it has never moved.
// Notes in `step` what a click there would hit.
absl::Status PointAt(Driver& driver, const v1::Target& target, Need need, v1::Step& step);

// Gives a `durable` to each target of an action that is about to run and that would not outlast the run: a ref, and in
// a step that has an outline, a point on a control or a selector with a generated id.
absl::Status NoteDurableTargets(Driver& driver, v1::Action& action);

}  // namespace retake
