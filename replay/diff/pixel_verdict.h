#pragma once

#include "replay/diff/image.h"

namespace retake::diff {

// What a pixel and its neighbours say of its difference. The first and the last are the values of a PixelSet.
enum Verdict : uint8_t {
  kUnchanged = 0,
  // Noise could have done it.
  kDoubtful = 1,
  // Noise does it to the odd pixel only.
  kSuspect = 2,
  // Either of those, and now in a patch that awaits its verdict.
  kGathered = 3,
  kChanged = 255,
};

inline bool IsUndecided(uint8_t verdict) { return verdict == kDoubtful || verdict == kSuspect; }

// Each of these judges a pixel that differs by more than rounding.
Verdict JudgeDrawnPixel(const ImagePair& pair, int x, int y);
// `reach` is the Grain::reach around it.
Verdict JudgeGrainyPixel(const ImagePair& pair, int x, int y, int reach);

}  // namespace retake::diff
