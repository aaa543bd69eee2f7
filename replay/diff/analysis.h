#pragma once

#include <vector>

#include "replay/diff/noise.h"
#include "replay/diff/regions.h"

namespace retake::diff {

struct Analysis {
  // How many pixels changed in the part that the images share, before any alignment. The verdict rests on this alone.
  int changed_pixels = 0;
  // From the top down.
  std::vector<Region> regions;
  // The pixels of the actual image that account for the regions. Content that was merely pushed along is not in it.
  PixelSet marks;
};

// Finds how two images of any sizes differ. `edited` is as in CompareOptions, and lies within both.
Analysis Analyze(const Image& expected, const Image& actual, const Sensitivity& sensitivity,
                 const std::vector<cv::Rect>& edited);

}  // namespace retake::diff
