#pragma once

#include <vector>

#include "replay/diff/grain.h"

namespace retake::diff {

// Decides the undecided pixels of `verdicts`, a connected patch at a time, which leaves a PixelSet. `undecided` holds
// their columns in each row.
void JudgePatches(const ImagePair& pair, const Grain& grain, const std::vector<std::vector<int>>& undecided,
                  PixelSet& verdicts);

}  // namespace retake::diff
