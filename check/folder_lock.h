#pragma once

#include <filesystem>
#include <stop_token>
#include <vector>

#include "base/files.h"

namespace retake {

// Locks a file or a folder against every other thread and process that calls this, until the descriptor is closed.
// It waits up to a minute for its turn. On a file system that has no locks it succeeds without one.
absl::StatusOr<Descriptor> LockPath(const std::filesystem::path& path, const std::stop_token& stop);

// Takes the locks that a change to these folders of goldens needs, and then recovers each from an interrupted
// Transaction. The folders need not exist, but those above them must.
absl::StatusOr<std::vector<Descriptor>> LockGoldens(const std::vector<std::filesystem::path>& folders,
                                                    const std::stop_token& stop);

}  // namespace retake
