#pragma once

#include <vector>

#include "replay/diff/image.h"

namespace retake::diff {

inline constexpr int kTileSize = 8;

// The fine, unbiased difference that recompressing or rescaling leaves all over a photograph.
struct Grain {
  // For each tile, the typical size of that difference in levels. Zero away from photographs.
  cv::Mat_<float> level;
  // The tiles of photographs whose average colour or sharpness changed, which grain does not do.
  std::vector<cv::Rect> altered;
};

Grain MeasureGrain(const ImagePair& pair);

// The size of a step in red, green and blue. Lossy formats keep brightness better than hue, so hue counts for a third.
float PhotoDistance(const cv::Vec3f& step);

}  // namespace retake::diff
