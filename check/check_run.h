#pragma once

#include "check/check.h"
#include "check/machine.h"
#include "flow/runner.h"

namespace retake {

// Checks one run against its goldens. One that does not pass leaves its transcript and its pictures in the results
// folder. Whatever goes wrong is in the result.
v1::RunResult CheckRun(const SuiteRun& run, const CheckOptions& options, FlowPlanner& planner, Machine& machine,
                       BrowserPool* pool);

}  // namespace retake
