#pragma once

#include "compare/noise/contrast.h"
#include "compare/noise/patches.h"

namespace retake::compare {

// Up to this step, as on a faint border, the odd pixel can differ by all of an edge's contrast.
inline constexpr int kFaintStep = 24;
// A word or an icon has a higher Spot::density than this, and a lone curve a lower one.
inline constexpr float kDense = 0.1F;
// Above this Spot::balance, the steps mostly go one way.
inline constexpr float kMostlyOneWay = 0.8F;

// A patch whose pixels noise could explain one by one, and what the differences in and around it add up to.
//
// The sums take in the few pixels around the patch, so that the letters of a word, the dashes of a line and the parts
// of an icon count together. A step is the difference in the one channel that changed most.
struct Spot {
  Spot(const ImagePair& images, const Verdicts& verdicts, const Patch& pixels, int suspect_pixels, bool drawn_by_one);

  int Step(cv::Point point) const {
    return Nearest(pair.actual, point)[channel] - Nearest(pair.expected, point)[channel];
  }

  // These take another pass over the pixels, so ask for them last.
  //
  // The net step as a share of the edges' contrast: the coverage that the average pixel gained or lost.
  float Gain() const;
  // The coverage that the patch's worst pixel gained or lost.
  float Depth() const;
  // How closely each pixel's step follows the ink on it, as a correlation from 0 to 1.
  float Proportion() const;

  const ImagePair& pair;
  const Patch& patch;
  // How many pixels of the patch were kSuspect.
  int suspects;
  // As ShareRasteriser says of the pair.
  bool one_rasteriser;
  cv::Rect box;
  int channel = 0;
  // The largest Distance in the patch.
  int peak = 0;
  // How many pixels nearby a rule has already found to have changed.
  int changed = 0;
  // The pixels that step by more than rounding, and how many of them by more than kClearStep.
  Patch differing;
  int clear = 0;
  // The share of all pixels that took a clear step.
  float density = 0;
  // The sum of the steps that went the patch's way, less those that went the other.
  int net = 0;
  // The net step as a share of all steps: 1 if every pixel went the patch's way, and 0 if the two ways cancel.
  float balance = 0;
};

// Whether two pixels have one colour in the expected image, and one in the actual. `b` may lie outside them.
inline bool AreAlike(const ImagePair& pair, cv::Point a, cv::Point b) {
  const auto is_like = [&](const Image& image) { return Distance(image(a), image(b)) <= kRounding; };
  return Bounds(pair.actual).contains(b) && is_like(pair.expected) && is_like(pair.actual);
}

}  // namespace retake::compare
