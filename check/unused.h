#pragma once

// A golden is unused if a manifest lists it and no step would be compared with it, or if its flow is gone.
// The goldens of a flow that cannot be read are all taken to be used.

#include <filesystem>
#include <stop_token>
#include <vector>

#include "check/suite.h"

namespace retake {

// The unused files of the suite's flows, and those without a flow in the folders among `paths`.
std::vector<std::filesystem::path> UnusedGoldens(const std::vector<std::filesystem::path>& paths,
                                                 const std::vector<SuiteRun>& suite);

// Deletes those files for the flows that `paths` name, unless this is a `dry_run`, and returns them. It waits
// for approvals of the same goldens, which `stop` cancels.
absl::StatusOr<std::vector<std::filesystem::path>> PruneGoldens(const std::vector<std::filesystem::path>& paths,
                                                                FlowPlanner& planner, bool dry_run,
                                                                const std::stop_token& stop);

}  // namespace retake
