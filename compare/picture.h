#pragma once

#include <vector>

#include "compare/analysis.h"

namespace retake::compare {

// The actual image, faded, with the analysis drawn on it. Masks, and what lies beyond the image, are hatched.
Image DrawAnalysis(const Image& actual, cv::Size canvas, const Analysis& analysis, const std::vector<cv::Rect>& masks);

}  // namespace retake::compare
