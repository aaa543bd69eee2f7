#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "base/status.h"
#include "flow/flow.h"

namespace retake {

inline constexpr size_t kMaxFlowSize = size_t{16} << 20;

// Reads a flow, with the defaults of each retake.yaml in its folder and above it, and checks every step as far as that
// can be done without a browser. An error is one line that begins with "file:line: ".
absl::StatusOr<Flow> ReadFlow(const std::filesystem::path& path);

// The same for text in memory, which gets no defaults. `path` names it in errors, and paths in it are relative to that.
absl::StatusOr<Flow> ParseFlow(absl::string_view text, const std::filesystem::path& path);

}  // namespace retake
