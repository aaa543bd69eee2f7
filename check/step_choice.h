#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/status.h"
#include "retake/v1/results.pb.h"

namespace retake {

// The indexes of the chosen steps, for each run that has any.
using StepChoice = std::map<const v1::RunResult*, std::set<uint32_t>>;

// Finds the step that each of `words` means: a name, a number, "name:NAME" or "number:NUMBER". A word means one step of
// one flow, in all of its variants among `runs`. It is refused if it fits none, two of one flow, or steps that failed
// in two flows.
absl::StatusOr<StepChoice> ChooseSteps(const std::vector<const v1::RunResult*>& runs,
                                       const std::vector<std::string>& words);

}  // namespace retake
