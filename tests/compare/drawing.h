#pragma once

// Pictures for the comparator's tests.

#include <string>

#include <opencv2/imgproc.hpp>

#include "compare/compare.h"
#include "compare/pixels.h"
#include "compare/rect.h"
#include "compare/wording.h"
#include "image/png.h"
#include "tests/support/support.h"

namespace retake::compare {

inline const cv::Scalar kWhite(255, 255, 255, 255);
inline const cv::Scalar kInk(30, 30, 40, 255);
inline const cv::Scalar kBlue(13, 110, 253, 255);

inline Image Blank(int width = 320, int height = 240) { return Image(height, width, Pixel(kWhite)); }

inline void Write(Image& image, const std::string& text, cv::Point at, const cv::Scalar& color = kInk) {
  cv::putText(image, text, at, cv::FONT_HERSHEY_SIMPLEX, 0.5, color, 1, cv::LINE_AA);
}

// A page with one line of text for each word, 30 pixels apart.
inline Image List(const std::vector<std::string>& words, int height = 240) {
  Image image = Blank(320, height);
  for (int row = 0; const std::string& word : words) Write(image, word, {100, 20 + 30 * row++});
  return image;
}

// A blue disc, whose radius is in sixteenths of a pixel.
inline Image Disc(int radius) {
  Image large = Blank(1600, 1600);
  cv::circle(large, {800, 800}, radius, kBlue, cv::FILLED);
  cv::resize(large, large, {100, 100}, 0, 0, cv::INTER_AREA);
  return large;
}

// A check mark, drawn in so many steps of coverage.
inline Image CheckMark(const cv::Scalar& ink, double steps_of_coverage) {
  cv::Mat_<float> coverage(480, 480, 0.F);
  cv::polylines(coverage, std::vector<cv::Point>{{112, 240}, {192, 320}, {368, 144}}, false, 1, 32);
  cv::resize(coverage, coverage, {30, 30}, 0, 0, cv::INTER_AREA);
  Image image(coverage.size());
  std::transform(coverage.begin(), coverage.end(), image.begin(), [&](float share) {
    return Pixel(kWhite + (ink - kWhite) * (std::round(share * steps_of_coverage) / steps_of_coverage));
  });
  return image;
}

inline v1::Comparison Compare(const Image& expected, const Image& actual, const CompareOptions& options = {}) {
  return Must(CompareImages(Must(EncodePng(expected)), Must(EncodePng(actual)), options));
}

inline std::vector<std::string> Lines(const Image& expected, const Image& actual, const CompareOptions& options = {}) {
  return DescribeComparison(Compare(expected, actual, options));
}

}  // namespace retake::compare
