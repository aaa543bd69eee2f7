#pragma once

#include <filesystem>

#include "flow/flow.h"
#include "replay/shake/judge.h"
#include "retake/v1/results.pb.h"

namespace retake::shake {

// The finding in one sentence: its cause, and then its symptom.
std::string SentenceOf(const Verdict& bug, const Trial& ordered);

// Writes what comes with a finding, into files whose names begin with `stem`: a transcript, both pictures, and a flow
// that fails until the bug is mended. `flow` has one step for each of the run's. The result names the files.
absl::StatusOr<v1::RunResult> WriteEvidence(Rig& rig, const Judge& judge, const Verdict& bug, Flow flow,
                                            const std::filesystem::path& stem);

}  // namespace retake::shake
