#pragma once

// Hands the browser's own roles and names to js/isolated/roles.js.
//
// Only the elements in question are asked about, since the whole accessibility tree of a long page is slow to send.
// The browser builds no such tree for a document until the first question.

#include <cstdint>
#include <string>
#include <vector>

#include "harness/page/runtime.h"

namespace retake {

// The backend node ids of the elements in the array that `expression` gives in `world`.
absl::StatusOr<std::vector<int64_t>> BackendNodesOf(cdp::Connection& cdp, const World& world,
                                                    const std::string& expression);

// `question` is an expression that ends in a call to askAbout. Later calls into `world` know the answer.
absl::Status LearnRoles(cdp::Connection& cdp, Runtime& runtime, const World& world, const std::string& question);

}  // namespace retake
