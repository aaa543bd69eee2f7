#pragma once

// One function for each action. It does what valid arguments say, short of settling and of taking the picture, and
// notes in `step` the element that it hit. If the connection has not failed, an error is one of:
//   NOT_FOUND    no element matches a target
//   UNAVAILABLE  a page did not load
//   any other    the page's state did not allow the action

#include "harness/driver/driver.h"

namespace retake {

// navigation.cc. Each returns once the current tab has its new document, or has none to come. A launch only loads its
// URL, which must be complete: the session starts the browser, and closes it.
absl::Status Perform(Driver& driver, const v1::Launch& launch, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::Navigate& navigate, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::Back& back, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::Forward& forward, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::Reload& reload, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::Close& close, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::ChooseTab& choice, v1::Step& step);

// pointing.cc
absl::Status Perform(Driver& driver, const v1::Click& click, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::Hover& hover, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::Drag& drag, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::MouseDown& down, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::MouseUp& up, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::Wheel& wheel, v1::Step& step);

// typing.cc. What goes into a field for secrets becomes a secret, and its place in the text is added to the
// `stand_ins` of the step's action. The places that are there already must be of entered secrets.
absl::Status Perform(Driver& driver, const v1::Type& type, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::Fill& fill, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::Press& press, v1::Step& step);

// viewing.cc
absl::Status Perform(Driver& driver, const v1::ScrollDown& scroll, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::ScrollUp& scroll, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::ScrollTo& scroll, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::Resize& resize, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::TakeScreenshot& screenshot, v1::Step& step);

// reading.cc. An outline only awaits its target: it is read once the page has settled.
absl::Status Perform(Driver& driver, const v1::Evaluate& evaluate, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::ReadOutline& outline, v1::Step& step);

// waiting.cc
absl::Status Perform(Driver& driver, const v1::Wait& wait, v1::Step& step);
absl::Status Perform(Driver& driver, const v1::WaitFor& wait, v1::Step& step);

// expecting.cc. What does not hold is FAILED_PRECONDITION.
absl::Status Perform(Driver& driver, const v1::Expect& expect, v1::Step& step);

// story.cc
absl::Status Perform(Driver& driver, const v1::AwaitStory& story, v1::Step& step);

// network.cc
absl::Status Perform(Driver& driver, const v1::ChangeNetwork& change, v1::Step& step);

// upload.cc
absl::Status Perform(Driver& driver, const v1::Upload& upload, v1::Step& step);

}  // namespace retake
