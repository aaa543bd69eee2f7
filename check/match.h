#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/status.h"
#include "check/suite.h"
#include "retake/v1/results.pb.h"

namespace retake {

// Finds the flows of a check, which may have run in another folder or on another machine. Returns the file here for
// each CheckedFlow::path that is among `paths`, or for all of them if `paths` is empty. A path that names none of the
// check's flows is an error.
absl::StatusOr<std::map<std::string, std::filesystem::path>> MatchFlows(
    const v1::Results& results, const std::filesystem::path& results_folder,
    const std::vector<std::filesystem::path>& paths);

// The run of the file `flow` that gave `result`. It fails if the flow has changed in more than comments and layout.
absl::StatusOr<SuiteRun> UnchangedRun(const v1::RunResult& result, const std::filesystem::path& flow);

}  // namespace retake
