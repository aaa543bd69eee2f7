#pragma once

#include "base/status.h"
#include "retake/v1/action.pb.h"

namespace retake {

// Reads an action from one line: a step as a flow has it, such as `click: 450,300`, or a model's browser_action call.
absl::StatusOr<v1::Action> ParseTypedAction(absl::string_view line, const v1::Size& viewport);

}  // namespace retake
