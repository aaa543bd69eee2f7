#pragma once

// What a run's goldens hold, by content. A check notes it, so that an approval can tell its own work from another's.

#include <filesystem>
#include <map>
#include <string>

#include "check/suite.h"
#include "retake/v1/results.pb.h"

namespace retake {

// A digest of each part, by the words that name the part in a message. It leaves out what no step uses, so pruning
// does not change it.
using GoldenState = std::map<std::string, std::string>;

// The state now. The run must have no fault.
absl::StatusOr<GoldenState> ReadGoldenState(const SuiteRun& run);

// Keeps the state in a check's results.
void NoteGoldenState(const GoldenState& state, v1::CheckedFlow& flow);

// Whether a run that passed has something to approve all the same, such as a known error that is gone.
bool HasOutdatedGoldens(const v1::RunResult& result);

// Fails unless each part of `now` is as the check saw it, or as approving `result` leaves it.
absl::Status RefuseNewerGoldens(const v1::RunResult& result, const std::filesystem::path& results_folder,
                                const GoldenState& now);

// Whether `now` holds all that made a step of `result` fail.
bool HoldsStep(const GoldenState& now, const v1::RunResult& result, const v1::StepResult& step);

// Whether `now` holds all that made the run fail: each such step, and a new tape.
bool HoldsRun(const GoldenState& now, const v1::RunResult& result, const std::filesystem::path& results_folder);

}  // namespace retake
