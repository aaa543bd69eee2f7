#pragma once

// A golden of an outline is its text without refs and scroll distances, which change with any edit to the page. A
// person may write {{*}} in a line for a part that varies.

#include <optional>
#include <string>

#include <absl/strings/string_view.h>

#include "retake/v1/results.pb.h"

namespace retake {

// Holds a step's outline against its golden, if it has one yet. Returns the golden that the step would have, which
// keeps those of the lines with {{*}} that still fit, and gives it to `result` too if it does not pass.
std::string JudgeOutline(const std::optional<std::string>& golden, absl::string_view outline, v1::StepResult& result);

}  // namespace retake
