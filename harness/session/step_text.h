#pragma once

#include <string>

#include "base/status.h"
#include "retake/v1/step.pb.h"

namespace retake {

// A step's result, worded for a model: a few kilobytes at most besides its outline or its script's value, and with
// no wall-clock figure.
std::string StepText(const v1::Step& step);

// Tells a step, in an event and in its text, that a write to its transcript failed.
void NoteNotRecorded(const absl::Status& failure, v1::Step& step);

}  // namespace retake
