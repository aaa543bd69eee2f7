#pragma once

#include "compare/grain.h"
#include "compare/verdicts.h"

namespace retake::compare {

// Decides the undecided pixels, a connected patch at a time.
void JudgePatches(const ImagePair& pair, const Grain& grain, bool one_rasteriser, Verdicts& verdicts);

}  // namespace retake::compare
