#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <opencv2/core.hpp>

#include "image/image.h"
#include "image/quad.h"

namespace retake::compare {

// 255 for each pixel that is in the set, and 0 for the others.
using PixelSet = cv::Mat_<uint8_t>;
// Pixels that are connected to each other.
using Patch = std::vector<cv::Point>;

// About the height of a line of text.
inline constexpr int kLineHeight = 16;

// Blending and dithering move any pixel by up to so many levels.
inline constexpr int kRounding = 2;
// Rasterisers approximate a blur in different ways, which differ by up to so many.
inline constexpr int kBlurError = kRounding + 2;
// A step of more levels than this is clear of both.
inline constexpr int kClearStep = 6;

// Two images, or parts of images, of one size.
struct ImagePair {
  Image expected;
  Image actual;
};

inline bool Equal(const Pixel& a, const Pixel& b) { return std::memcmp(a.val, b.val, sizeof(Pixel)) == 0; }

// The largest difference in any one channel.
inline int Distance(const Pixel& a, const Pixel& b) { return LargestChannels(Gap(LoadOne(&a), LoadOne(&b)))[0]; }

inline int DistanceAt(const ImagePair& pair, cv::Point point) {
  return Distance(pair.expected(point), pair.actual(point));
}

// The pixel at a position, or the nearest one if that is outside the image.
inline const Pixel& Nearest(const Image& image, int x, int y) {
  return image(std::clamp(y, 0, image.rows - 1), std::clamp(x, 0, image.cols - 1));
}

inline const Pixel& Nearest(const Image& image, cv::Point point) { return Nearest(image, point.x, point.y); }

// Whether a pixel equals the one so far ahead of it and the one so far behind.
inline bool Runs(const Image& image, cv::Point point, cv::Point along) {
  return Equal(image(point), Nearest(image, point + along)) && Equal(image(point), Nearest(image, point - along));
}

// Whether a pixel equals its four neighbours.
inline bool IsFlatAt(const Image& image, cv::Point point) {
  return Runs(image, point, {1, 0}) && Runs(image, point, {0, 1});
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

// The top left part that two images of any sizes share.
inline ImagePair SharedPart(const ImagePair& whole) {
  const cv::Rect shared = Bounds(whole.expected) & Bounds(whole.actual);
  return {whole.expected(shared), whole.actual(shared)};
}

inline bool Encloses(const cv::Rect& outer, const cv::Rect& inner) { return (outer & inner) == inner; }

// The pixels of a set that lie in a box, which may reach past it.
inline int CountIn(const PixelSet& set, cv::Rect box) {
  box &= Bounds(set);
  return box.empty() ? 0 : cv::countNonZero(set(box));
}

// How many places in a box, which may reach past the images, pass a test.
template <typename Test>
int CountPixels(const ImagePair& pair, cv::Rect box, Test test) {
  box &= Bounds(pair.actual);
  int count = 0;
  for (int y = box.y; y < box.br().y; ++y) {
    for (int x = box.x; x < box.br().x; ++x) count += static_cast<int>(test(cv::Point(x, y)));
  }
  return count;
}

inline cv::Rect Grown(const cv::Rect& box, int margin) {
  return {box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin};
}

}  // namespace retake::compare
