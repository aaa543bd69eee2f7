#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "retake/v1/results.pb.h"

namespace retake {

// What to approve. Each member that is not empty narrows it.
struct Selection {
  // Flows, and folders of flows. They need not be where they were when the check ran.
  std::vector<std::filesystem::path> paths;
  // A RunResult's name.
  std::string run;
  std::string variant;
  // Names or numbers.
  std::vector<std::string> steps;
};

// Makes what a check saw the goldens: the pictures that did not pass, the new errors, and any new tape. It starts no
// browser. It changes all or nothing, and refuses a run that ended in an error, that is flaky, or whose flow has
// changed since. It replaces no file that the manifest does not list.
absl::StatusOr<v1::GoldenChanges> Approve(const std::filesystem::path& results_folder, const Selection& selection);

}  // namespace retake
