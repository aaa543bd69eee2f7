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
  kChanged = 255,
};

// Each of these judges a pixel that differs by more than rounding.
Verdict JudgeDrawnPixel(const ImagePair& pair, int x, int y);
// `grain` is the Grain::level around it.
Verdict JudgeGrainyPixel(const ImagePair& pair, int x, int y, float grain);

}  // namespace retake::diff
