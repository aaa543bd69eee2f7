#pragma once

#include <cstddef>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "base/status.h"
#include "flow/flow.h"

namespace retake {

inline constexpr size_t kMaxFlowSize = size_t{16} << 20;

// Reads a flow, with the defaults of each retake.yaml in its folder and above it, and checks every step as far as that
// can be done without a browser. An error is one line that begins with "file:line: ".
// `variables` replace the values of those that the flow has.
absl::StatusOr<Flow> ReadFlow(const std::filesystem::path& path, const GivenVariables& variables = {});

// The same for text in memory, which gets no defaults. `path` names it in errors, and paths in it are relative to that.
absl::StatusOr<Flow> ParseFlow(absl::string_view text, const std::filesystem::path& path);

// Reads the values of --var, each of which is NAME=VALUE.
absl::StatusOr<GivenVariables> ParseVariables(const std::vector<std::string>& assignments);

// A variable that no flow has is a slip of the hand.
absl::Status RefuseUnknownVariables(const GivenVariables& given, const std::set<std::string>& known);

}  // namespace retake
