#pragma once

#include "replay/diff/grain.h"
#include "replay/diff/verdicts.h"

namespace retake::diff {

// Decides the undecided pixels, a connected patch at a time.
void JudgePatches(const ImagePair& pair, const Grain& grain, bool one_rasteriser, Verdicts& verdicts);

}  // namespace retake::diff
