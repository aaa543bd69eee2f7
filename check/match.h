#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/status.h"
#include "retake/v1/results.pb.h"

namespace retake {

// Finds the flows of a check, which may have run in another folder or on another machine. Returns the file here for
// each CheckedFlow::path that is among `paths`, or for all of them if `paths` is empty. A path that names none of the
// check's flows is an error.
absl::StatusOr<std::map<std::string, std::filesystem::path>> MatchFlows(
    const v1::Results& results, const std::filesystem::path& results_folder,
    const std::vector<std::filesystem::path>& paths);

}  // namespace retake
