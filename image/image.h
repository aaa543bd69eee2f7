#pragma once

#include <opencv2/core.hpp>

namespace retake {

// Red, green, blue and alpha.
using Pixel = cv::Vec4b;
using Image = cv::Mat_<Pixel>;

inline cv::Rect Bounds(const cv::Mat& image) { return {0, 0, image.cols, image.rows}; }

}  // namespace retake
