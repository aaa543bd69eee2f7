#pragma once

#include <filesystem>
#include <vector>

#include "base/status.h"

namespace retake {

// Whether it ends in .yaml, .yml or .json. Only such a file has goldens.
bool HasFlowEnding(const std::filesystem::path& path);

// The flows that `paths` name, sorted, and each once. A file stands for itself, and a folder for the YAML files in it
// and below it that have a top-level `steps` or `stories` or were meant to, and the JSON files that have goldens. A
// path with no flow is an error.
absl::StatusOr<std::vector<std::filesystem::path>> FindFlows(const std::vector<std::filesystem::path>& paths);

}  // namespace retake
