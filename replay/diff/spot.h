#pragma once

#include "replay/diff/noise.h"

namespace retake::diff {

// Wider than the gaps in a dashed hairline, or between letters.
inline constexpr int kSpotMargin = 4;

// A patch whose pixels noise could explain one by one, and what the differences in and around it add up to.
//
// The sums take in the few pixels around the patch, so that the letters of a word, the dashes of a line and the parts
// of an icon speak together. They are of the one channel that changed most.
struct Spot {
  const ImagePair& pair;
  const Patch& patch;
  cv::Rect box;
  int channel = 0;
  // The largest Distance in the patch.
  int peak = 0;

  // The pixels that differ by more than rounding, and by a clear step.
  int differing = 0;
  int clear = 0;
  // The share of all pixels that took a clear step.
  float density = 0;
  // The net step as a share of the gross one: 1 if every pixel went the patch's way, and 0 if the two ways cancel.
  float balance = 0;
  // The net step as a share of the edges' contrast: the coverage that the average pixel gained or lost.
  // This and the rest are zero where the steps mostly cancel.
  float gain = 0;
  // How closely each pixel's step follows the ink on it, as a correlation from 0 to 1.
  float proportion = 0;
  // The clear steps that do not repeat a neighbour's, as those along a straight edge do.
  int distinct = 0;

  // How far the channel rose at a position, or at the nearest one in the image.
  int Step(cv::Point point) const {
    return Nearest(pair.actual, point)[channel] - Nearest(pair.expected, point)[channel];
  }

  // Whether any pixel of the patch changed by more than so many levels, plus this share of its edge's contrast.
  bool PeaksAbove(int levels, float share) const;
};

// Whether two pixels have one colour in the expected image, and one in the actual. `b` may lie outside them.
inline bool AreAlike(const ImagePair& pair, cv::Point a, cv::Point b) {
  const auto is_like = [&](const Image& image) {
    return std::abs(image(a)[1] - image(b)[1]) <= kRounding && Distance(image(a), image(b)) <= kRounding;
  };
  return Bounds(pair.actual).contains(b) && is_like(pair.expected) && is_like(pair.actual);
}

// `unexplained` is not zero where a difference is more than rounding or grain.
Spot MeasureSpot(const ImagePair& pair, const cv::Mat_<uint8_t>& unexplained, const Patch& patch);

}  // namespace retake::diff
