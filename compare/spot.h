#pragma once

#include "compare/gathering.h"
#include "compare/noise.h"

namespace retake::compare {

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

  // The pixels that have certainly changed.
  int changed = 0;
  // The pixels that differ by more than rounding, and how many of them by a clear step.
  Patch differing;
  int clear = 0;
  // The share of all pixels that took a clear step.
  float density = 0;
  // The sum of the steps that went the patch's way, less those that went the other.
  int net = 0;
  // The net step as a share of the gross one: 1 if every pixel went the patch's way, and 0 if the two ways cancel.
  float balance = 0;

  // These take another pass over the pixels, so ask for them last. They are zero where the steps mostly cancel.
  //
  // The net step as a share of the edges' contrast: the coverage that the average pixel gained or lost.
  float Gain() const;
  // How closely each pixel's step follows the ink on it, as a correlation from 0 to 1.
  float Proportion() const;
  // The clear steps that do not repeat a neighbour's.
  int Distinct() const;

  int Step(cv::Point point) const { return StepAt(pair, point, channel); }

  // Whether any pixel of the patch changed by more than so many levels, plus this share of its edge's contrast.
  bool PeaksAbove(int levels, float share) const;
};

// Whether two pixels have one colour in the expected image, and one in the actual. `b` may lie outside them.
inline bool AreAlike(const ImagePair& pair, cv::Point a, cv::Point b) {
  const auto is_like = [&](const Image& image) { return Distance(image(a), image(b)) <= kRounding; };
  return Bounds(pair.actual).contains(b) && is_like(pair.expected) && is_like(pair.actual);
}

// Whether a pixel is like the one before it or above it, as those along a straight edge are.
inline bool RepeatsNeighbour(const ImagePair& pair, cv::Point point) {
  return AreAlike(pair, point, {point.x - 1, point.y}) || AreAlike(pair, point, {point.x, point.y - 1});
}

Spot MeasureSpot(const ImagePair& pair, const Verdicts& verdicts, const Patch& patch);

}  // namespace retake::compare
