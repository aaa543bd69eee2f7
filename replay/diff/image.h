#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <opencv2/core.hpp>

namespace retake::diff {

// Red, green, blue and alpha.
using Pixel = cv::Vec4b;
using Image = cv::Mat_<Pixel>;
// 255 for each pixel that is in the set, and 0 for the others.
using PixelSet = cv::Mat_<uint8_t>;
// Pixels that are connected to each other.
using Patch = std::vector<cv::Point>;

// Two images, or parts of images, of one size.
struct ImagePair {
  Image expected;
  Image actual;
};

inline bool Equal(const Pixel& a, const Pixel& b) { return std::memcmp(a.val, b.val, sizeof(Pixel)) == 0; }

// The largest difference in any one channel.
inline int Distance(const Pixel& a, const Pixel& b) {
  return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2]), std::abs(a[3] - b[3])});
}

// The pixel at a position, or the nearest one if that is outside the image.
inline const Pixel& Nearest(const Image& image, int x, int y) {
  return image(std::clamp(y, 0, image.rows - 1), std::clamp(x, 0, image.cols - 1));
}

inline const Pixel& Nearest(const Image& image, cv::Point point) { return Nearest(image, point.x, point.y); }

// The widest range of any channel within `radius` of a pixel.
inline int Contrast(const Image& image, int x, int y, int radius) {
  // One instruction takes all four channels.
  using Channels [[gnu::vector_size(sizeof(Pixel))]] = uint8_t;
  Channels low = {255, 255, 255, 255};
  Channels high = {};
  for (int row = std::max(y - radius, 0); row <= std::min(y + radius, image.rows - 1); ++row) {
    for (int column = std::max(x - radius, 0); column <= std::min(x + radius, image.cols - 1); ++column) {
      Channels pixel;
      std::memcpy(&pixel, image(row, column).val, sizeof pixel);
      low = pixel < low ? pixel : low;
      high = pixel > high ? pixel : high;
    }
  }
  const Channels range = high - low;
  return std::max({range[0], range[1], range[2], range[3]});
}

// An edge explains a difference only if both images have it.
inline float SharedContrast(const ImagePair& pair, int x, int y, int radius) {
  return static_cast<float>(std::min(Contrast(pair.expected, x, y, radius), Contrast(pair.actual, x, y, radius)));
}

// Calls `work` with each number below `count`, on all cores.
template <typename Work>
void ForEachInParallel(int count, Work work) {
  constexpr int kShares = 16;
  const auto run = [&](const cv::Range& share) {
    for (int index = share.start; index < share.end; ++index) work(index);
  };
  cv::parallel_for_({0, count}, run, kShares);
}

inline cv::Rect Bounds(const cv::Mat& image) { return {0, 0, image.cols, image.rows}; }

inline cv::Rect Grown(const cv::Rect& box, int margin) {
  return {box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin};
}

}  // namespace retake::diff
