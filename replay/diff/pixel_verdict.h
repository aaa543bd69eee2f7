#pragma once

#include "replay/diff/verdicts.h"

namespace retake::diff {

// Each of these judges a pixel that differs by more than rounding.
Verdict JudgeDrawnPixel(const ImagePair& pair, int x, int y);
// `reach` is the Grain::reach around it.
Verdict JudgeGrainyPixel(const ImagePair& pair, int x, int y, int reach);

}  // namespace retake::diff
