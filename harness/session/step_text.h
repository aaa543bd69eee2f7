#pragma once

#include <string>

#include "retake/v1/step.pb.h"

namespace retake {

// A step's result, worded for a model: a few kilobytes at most, and with no wall-clock figure.
std::string StepText(const v1::Step& step);

}  // namespace retake
