#pragma once

#include <vector>

#include "replay/diff/image.h"

namespace retake::diff {

// What is known of a pixel's difference. The first and the last are the values of a PixelSet.
enum Verdict : uint8_t {
  kUnchanged = 0,
  // Noise could have done it.
  kDoubtful = 1,
  // Noise does it to the odd pixel only.
  kSuspect = 2,
  // Either of those, and now in a patch that awaits its verdict.
  kGathered = 4,
  kChanged = 255,
};

inline bool IsUndecided(uint8_t verdict) { return verdict == kDoubtful || verdict == kSuspect; }

struct Verdicts {
  explicit Verdicts(cv::Size size)
      : pixels(PixelSet(size.height + 2, size.width + 1 + int{sizeof(Quad)}, kUnchanged)({{1, 1}, size})),
        undecided(size.height) {}

  // A Verdict for each. A margin of kUnchanged lets a reader go one pixel past any edge, and load a Quad anywhere.
  PixelSet pixels;
  // For each row, the columns of the pixels that were undecided when each was judged alone.
  std::vector<std::vector<int>> undecided;
};

}  // namespace retake::diff
