#include "compare/picture.h"

#include <opencv2/imgproc.hpp>

namespace retake::compare {
namespace {

// These stay apart for people who confuse red and green.
Pixel ColorOf(v1::RegionKind kind) {
  switch (kind) {
    case v1::REGION_KIND_ADDED:
      return {0, 158, 115, 255};
    case v1::REGION_KIND_REMOVED:
      return {213, 94, 0, 255};
    case v1::REGION_KIND_MOVED:
      return {0, 114, 178, 255};
    default:
      return {226, 0, 116, 255};
  }
}

// The brightness of a premultiplied pixel on white.
int Brightness(const Pixel& pixel) { return std::min(255, (pixel[0] + 2 * pixel[1] + pixel[2]) / 4 + 255 - pixel[3]); }

void Hatch(Image part) {
  for (int y = 0; y < part.rows; ++y) {
    for (int x = 0; x < part.cols; ++x)
      part(y, x) = (x + y) % 12 < 3 ? Pixel(200, 204, 212, 255) : Pixel(236, 238, 242, 255);
  }
}

// Colours the marked pixels in `box`, and keeps their shapes readable.
void Tint(const Image& actual, const PixelSet& marks, const cv::Rect& box, const Pixel& color, Image& picture) {
  for (int y = box.y; y < box.br().y; ++y) {
    for (int x = box.x; x < box.br().x; ++x) {
      if (marks(y, x) == 0) continue;
      const int whiteness = Brightness(actual(y, x)) * 5 / 8;
      for (int channel = 0; channel < 3; ++channel)
        picture(y, x)[channel] = color[channel] + (255 - color[channel]) * whiteness / 255;
    }
  }
}

}  // namespace

Image DrawAnalysis(const Image& actual, cv::Size canvas, const Analysis& analysis, const std::vector<cv::Rect>& masks) {
  Image picture(canvas);
  if (canvas != actual.size()) Hatch(picture);
  for (int y = 0; y < actual.rows; ++y) {
    for (int x = 0; x < actual.cols; ++x) {
      const auto faded = static_cast<uint8_t>(191 + Brightness(actual(y, x)) / 4);
      picture(y, x) = {faded, faded, faded, 255};
    }
  }
  for (const cv::Rect& mask : masks) Hatch(picture(mask));
  for (const Region& region : analysis.regions) {
    Tint(actual, analysis.marks, region.box & Bounds(actual), ColorOf(region.kind), picture);
  }
  for (const Region& region : analysis.regions) {
    const cv::Scalar color(ColorOf(region.kind));
    if (region.kind == v1::REGION_KIND_MOVED) cv::rectangle(picture, Grown(region.expected_box, 3), color, 1);
    cv::rectangle(picture, Grown(region.box, region.box.empty() ? 1 : 4) & Bounds(picture), color, 2);
  }
  return picture;
}

}  // namespace retake::compare
