#pragma once

#include <vector>

#include "compare/analysis.h"

namespace retake::compare {

// As in CompareOptions. Each lies within its image, and the fixed ones within both.
struct Masks {
  std::vector<cv::Rect> fixed;
  std::vector<cv::Rect> expected;
  std::vector<cv::Rect> actual;
};

// Analyze, with the masked parts left out. It paints over them in both images.
Analysis AnalyzeMasked(Image& expected, Image& actual, const Sensitivity& sensitivity, const Masks& masks,
                       std::vector<cv::Rect> edited);

}  // namespace retake::compare
