#pragma once

#include <vector>

#include "compare/noise/noise.h"
#include "compare/regions/regions.h"

namespace retake::compare {

// The simplest description, with its regions from the top down.
struct Analysis : Description {
  // How many pixels changed in the part that the images share, before any alignment. The verdict rests on this alone.
  int changed_pixels = 0;
};

// Finds how two images of any sizes differ. `edited` is as in CompareOptions, and lies within both.
Analysis Analyze(const Image& expected, const Image& actual, const Sensitivity& sensitivity,
                 const std::vector<cv::Rect>& edited);

}  // namespace retake::compare
