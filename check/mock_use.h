#pragma once

#include <vector>

#include "check/suite.h"
#include "retake/v1/results.pb.h"

namespace retake {

// Warns once of each mock that no run used, in the first run that has it. A mock of retake.yaml or of a file of stories
// is there for whichever run needs it. `results` has an entry for each of `runs`, in their order.
void WarnOfUnusedMocks(const std::vector<SuiteRun>& runs, v1::Results& results);

}  // namespace retake
