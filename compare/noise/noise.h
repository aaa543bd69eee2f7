#pragma once

// The noise model: which differences between two images a second rasteriser does not explain. compare/README.md lists
// its rules.

#include <string>
#include <vector>

#include "compare/pixels.h"

namespace retake::compare {

struct Sensitivity {
  // Takes nothing for noise.
  bool exact = false;
  // A pixel that differs by no more than this is unchanged.
  int color_limit = 0;
};

// The pixels that changed, and the rule that found each one.
class Changes {
 public:
  // Inside each box of `edited`, which must lie within the images, only rounding is taken for noise.
  Changes(const ImagePair& pair, const Sensitivity& sensitivity, const std::vector<cv::Rect>& edited = {});

  PixelSet Pixels() const;
  // The names of the rules that found the changes in two boxes, the one with the most pixels first. The boxes may
  // overlap, and may reach past the images.
  std::vector<std::string> RulesIn(const cv::Rect& box, const cv::Rect& other_box) const;

 private:
  cv::Mat_<uint8_t> verdicts_;
};

inline PixelSet FindChanges(const ImagePair& pair, const Sensitivity& sensitivity) {
  return Changes(pair, sensitivity).Pixels();
}

}  // namespace retake::compare
