#pragma once

// Delta debugging over a list of steps, whatever they are.

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "base/status.h"

namespace retake {

// Positions in the whole list, in rising order.
using Subset = std::vector<size_t>;

// Tries a subset. If the failure recurs, gives how many of the subset's steps it took. Called from several threads.
using Trial = std::function<absl::StatusOr<std::optional<size_t>>(const Subset&)>;

// Given a subset that fails at its last step, finds a smaller one that does, from which no single step can be taken.
// No subset is tried twice, and up to `jobs` are tried at once. `on_shrunk` hears of each smaller one that fails.
absl::StatusOr<Subset> Shrink(Subset failing, const Trial& trial, size_t jobs,
                              const std::function<void(const Subset&)>& on_shrunk);

}  // namespace retake
