#pragma once

#include <cstddef>
#include <vector>

#include "retake/v1/step.pb.h"

namespace retake {

// `period` actions, from the one at position `first`, done `repeats` times in a row.
struct Loop {
  size_t first = 0;
  size_t period = 0;
  size_t repeats = 0;
  // The last round left the picture as the round before it did.
  bool is_stuck = false;
};

// Three rounds are a loop if they are stuck. Four always are, unless they only scroll, wait or press keys.
std::vector<Loop> FindLoops(const std::vector<v1::Step>& steps);

}  // namespace retake
