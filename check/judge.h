#pragma once

#include <map>

#include "check/picture_judge.h"
#include "check/suite.h"
#include "flow/runner.h"
#include "recorder/sharing.h"

namespace retake {

// One run, judged.
struct Attempt {
  // Its steps, its error and its proposal. It names no file of the results folder.
  v1::RunResult result;
  // By the step's index, for the steps whose picture did not pass.
  std::map<uint32_t, Evidence> evidence;
  // The text of each outline that is compared, by the name of its golden.
  std::map<std::string, std::string> outlines;
  // For the run's tokens. The result has their stand-ins already, and the transcript and the evidence do not.
  TokenReplacer tokens;
};

// Runs the plan, and judges each step. The run ends at an action that fails, since what follows would fail because of
// that. With `keep_all`, the steps that pass leave evidence too.
Attempt JudgeRun(const SuiteRun& run, const FlowPlan& plan, const Reference& reference, bool keep_all);

}  // namespace retake
