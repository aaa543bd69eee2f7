#pragma once

#include <filesystem>
#include <string>

#include "base/status.h"

namespace retake {

struct Repaired {
  size_t steps = 0;
  // What was wrong with the file, with its offset. Empty if nothing was.
  std::string fault;
};

// Copies the whole records before a transcript's first fault into a new file, which parses with one call.
// It adds no end record, so a run that was cut short still says so.
absl::StatusOr<Repaired> Repair(const std::filesystem::path& damaged, const std::filesystem::path& output);

}  // namespace retake
