#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <absl/functional/function_ref.h>

#include "harness/page/runtime.h"

namespace retake {

// Runs a user's script in a frame's main world as the browser's console would, and returns its value as JSON. See
// js/evaluate/result_of.js. `element` is the backend node that a function is given.
//
// While the script awaits something, `let_page_run` is called again and again. Its error ends the wait.
// What the script throws gives FAILED_PRECONDITION.
absl::StatusOr<std::string> RunScript(cdp::Connection& cdp, const World& world, const std::string& script,
                                      std::optional<int64_t> element, absl::FunctionRef<absl::Status()> let_page_run);

}  // namespace retake
