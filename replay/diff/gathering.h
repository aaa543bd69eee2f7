#pragma once

#include <vector>

#include "replay/diff/verdicts.h"

namespace retake::diff {

// A long stroke is judged in pieces of at most this many pixels, so that noise on one part cannot hide a change in
// another.
inline constexpr size_t kMaxPatchSize = 200;

struct Case {
  Patch patch;
  int suspects = 0;
  bool changed = false;
};

// Gathers the undecided pixels into patches. Closes the cases that are plainly changes, and returns the others.
std::vector<Case> GatherCases(const ImagePair& pair, Verdicts& verdicts);

void Close(const Case& judged, Verdicts& verdicts);

}  // namespace retake::diff
