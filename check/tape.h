#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "flow/runner.h"
#include "recorder/recording.h"
#include "retake/v1/goldens.pb.h"

namespace retake {

// Whether the flow's `tape` is kept with its goldens, and not in a transcript that it names.
bool HasGoldenTape(const Flow& flow);

// Whether `tape` is in the flow's folder of goldens, and was recorded for the URLs that the flow names now.
bool IsCurrent(const v1::GoldenTape& tape, const Flow& flow);

// Makes the plan answer those URLs from a current tape.
absl::Status PlayTape(const v1::GoldenTape& tape, const Flow& flow, FlowPlan& plan);

// The same with the first current tape among the flow's goldens, if there is one.
absl::Status PlayAnyTape(const Flow& flow, FlowPlan& plan);

// Writes a transcript with no steps, and with only those exchanges and streams of `recording` whose URL matches a glob.
// Returns how many those are.
absl::StatusOr<size_t> ExtractTape(const Recording& recording, const std::vector<std::string>& globs,
                                   const std::filesystem::path& path);

}  // namespace retake
