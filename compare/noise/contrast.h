#pragma once

#include <span>

#include "compare/pixels.h"

namespace retake::compare {

// The lowest and the highest level of each channel, in the first pixel of each Quad.
struct LevelRange {
  Quad low;
  Quad high;
};

// What lies outside the image is left out of `box`.
inline LevelRange RangeOfLevels(const Image& image, cv::Rect box) {
  box &= Bounds(image);
  LevelRange range{~Quad{}, Quad{}};
  for (int y = box.y; y < box.br().y; ++y) {
    for (const Pixel& pixel : std::span(&image(y, box.x), box.width))
      range = {Min(range.low, LoadOne(&pixel)), Max(range.high, LoadOne(&pixel))};
  }
  return range;
}

// The widest range of any channel within `radius` of a pixel.
inline int Contrast(const Image& image, cv::Point point, int radius) {
  if (radius > 1 || !cv::Rect(1, 1, image.cols - 3, image.rows - 2).contains(point)) {
    const LevelRange range = RangeOfLevels(image, Grown({point, cv::Size(1, 1)}, radius));
    return LargestChannels(range.high - range.low)[0];
  }
  // Most of a comparison is spent here, so the nine nearest pixels are read in three loads.
  const auto row = [&](int dy) { return LoadQuad(&image(point + cv::Point(-1, dy))); };
  const Quad low = Min(row(-1), Min(row(0), row(1)));
  const Quad high = Max(row(-1), Max(row(0), row(1)));
  return LargestChannels(Max(high, Rotated(Max(high, Rotated(high)))) - Min(low, Rotated(Min(low, Rotated(low)))))[0];
}

// The lesser of the two images' contrasts: an edge explains a difference only if both have it.
inline float SharedContrast(const ImagePair& pair, cv::Point point, int radius = 1) {
  return static_cast<float>(std::min(Contrast(pair.expected, point, radius), Contrast(pair.actual, point, radius)));
}

}  // namespace retake::compare
