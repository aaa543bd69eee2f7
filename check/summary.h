#pragma once

// A check's results in words, for the terminal and for JUnit.

#include <string>
#include <vector>

#include <absl/strings/string_view.h>

#include "retake/v1/results.pb.h"

namespace retake {

bool Failed(v1::Outcome outcome);

// Of two outcomes, the one that says more against a run.
v1::Outcome Worse(v1::Outcome a, v1::Outcome b);

// Adds a difference to a step, whose outcome is then no better than `outcome`.
v1::Difference& AddDifference(v1::StepResult& result, v1::Outcome outcome, v1::Aspect aspect, std::string summary);

// Adds a warning that names the run and one of its steps.
void WarnOfStep(v1::RunResult& run, uint32_t index, absl::string_view message);

// The outcome that says most against any of the runs.
v1::Outcome WorstOutcome(const v1::Results& results);

// Such as "different".
std::string OutcomeWord(const v1::RunResult& run);

// Such as `step 3 (receipt), click "Buy now"`.
std::string StepHeading(const v1::StepResult& step);

// Why a run did not pass, and the commands that replay and approve it. Lines under a step are indented. A cause that an
// earlier step has named is not named again.
std::vector<std::string> DescribeFailure(const v1::RunResult& run);

// One line of that.
std::string SummarizeFailure(const v1::RunResult& run);

// Such as "5 passed, 1 different in 2.1 s".
std::string Tally(const v1::Results& results);

}  // namespace retake
