#pragma once

#include <filesystem>
#include <vector>

#include "base/status.h"

namespace retake {

// The flows that `paths` name, sorted, and each once. A file stands for itself, and a folder for the YAML files in it
// and below it that have a top-level `steps` or were meant to. A path with no flow is an error.
absl::StatusOr<std::vector<std::filesystem::path>> FindFlows(const std::vector<std::filesystem::path>& paths);

}  // namespace retake
