#pragma once

#include <cmath>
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
inline float PhotoDistance(const cv::Vec3f& step) {
  const float brightness = 0.299F * step[0] + 0.587F * step[1] + 0.114F * step[2];
  return std::max(std::abs(brightness), std::max({std::abs(step[0]), std::abs(step[1]), std::abs(step[2])}) / 3);
}

}  // namespace retake::diff
