#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "recorder/recording.h"

namespace retake {

// Writes a transcript with no steps, and with only those exchanges and streams of `recording` whose URL matches a glob.
// Returns how many those are.
absl::StatusOr<size_t> ExtractTape(const Recording& recording, const std::vector<std::string>& globs,
                                   const std::filesystem::path& path);

}  // namespace retake
