#pragma once

#include "compare/pixels.h"

namespace retake::compare {

// What is known of a pixel's difference. The first and the last are the values of a PixelSet.
enum Verdict : uint8_t {
  kUnchanged = 0,
  // Noise could have done it.
  kDoubtful = 1,
  // Noise does it to the odd pixel only.
  kSuspect = 2,
  // Either of those, and now in a patch that has not been found to be a change.
  kGathered = 4,
  // Changed, as is the whole stroke that it lies on.
  kRedrawn = 128,
  kChanged = 255,
};

inline bool IsUndecided(uint8_t verdict) { return verdict == kDoubtful || verdict == kSuspect; }

// A Verdict for each pixel.
using Verdicts = cv::Mat_<uint8_t>;

// All kUnchanged, with a margin that lets a reader go one pixel past any edge, and load a Quad anywhere.
inline Verdicts BlankVerdicts(cv::Size size) {
  return Verdicts(size.height + 2, size.width + 2 + int{sizeof(Quad)}, kUnchanged)({{1, 1}, size});
}

}  // namespace retake::compare
