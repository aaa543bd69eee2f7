#pragma once

#include "compare/pixels.h"

namespace retake::compare {

inline constexpr int kTileSize = 8;
inline constexpr int kTileArea = kTileSize * kTileSize;

// How the two images differ in one square. All is zero where they are equal.
struct Tile {
  // No pixel's Distance is outside these.
  uint8_t least = 0;
  uint8_t peak = 0;
  // Whether too few pixels differ for it to be speckled, so that nothing but `peak` was measured.
  bool skimmed = false;
  // The largest PhotoDistance.
  uint8_t photo_peak = 0;
  // Whether most pixels differ, some one way and some the other, in what looks like a photograph.
  bool speckled = false;
  // Whether it is gently shaded, and differs only by rounding.
  bool smooth = false;
  // Whether some of it is flat in either image, as the page beside a photograph is.
  bool grounded = false;
  // The sum of the steps in red, green and blue.
  cv::Vec3s steps;
  // The sum of the sizes of those in brightness.
  int16_t gross = 0;
  // For each image, the sum of the steps between neighbouring pixels.
  cv::Vec2s detail;
  // And of their squares. A blur spreads a step out, which lowers only this.
  cv::Vec2i sharpness;
};

// The tiles of a pair. Those at the right and the bottom overlap their neighbours, so that each is whole.
class Tiles {
 public:
  // This is the one pass over every pixel.
  explicit Tiles(const ImagePair& pair);

  // Measures the rest, which matters only in and around a photograph.
  void FinishSkimmed();

  cv::Size size() const { return size_; }
  const Tile& operator()(int row, int column) const { return tiles_[row * size_.width + column]; }

  // The tiles within `radius` of one.
  cv::Rect Around(cv::Point tile, int radius) const {
    return Grown({tile, cv::Size(1, 1)}, radius) & cv::Rect({}, size_);
  }

  template <typename Read>
  auto SumAround(cv::Point tile, int radius, Read read) const {
    const cv::Rect around = Around(tile, radius);
    decltype(read(Tile())) sum{};
    for (int y = around.y; y < around.br().y; ++y) {
      for (int x = around.x; x < around.br().x; ++x) sum += read((*this)(y, x));
    }
    return sum;
  }

 private:
  cv::Rect BoxOf(int row, int column) const;
  void SurveyTile(int row, int column, bool thorough);

  const ImagePair& pair_;
  cv::Size size_;
  std::vector<Tile> tiles_;
};

// A bit for each pixel of a tile, row after row.
using TileSet = uint64_t;

inline cv::Point PlaceInTile(int bit) { return {bit % kTileSize, bit / kTileSize}; }

// The pixels that pass a test. It takes the place of the first of four, and gives -1 for each one that passes.
template <typename Test>
TileSet SelectInTile(Test test) {
  const auto half = [&](int first) {
    QuadNumbers found = {};
    QuadNumbers bits = {1, 2, 4, 8};
    for (int pixel = first; pixel < first + kTileArea / 2; pixel += kQuadPixels, bits <<= kQuadPixels)
      found |= bits & test(PlaceInTile(pixel));
    return TileSet{static_cast<uint32_t>(found[0] | found[1] | found[2] | found[3])} << first;
  };
  return half(0) | half(kTileArea / 2);
}

// The pixels of `box`, which is a tile or its top left part, whose Distance is more than `limit`.
TileSet FindDiffering(const ImagePair& pair, const cv::Rect& box, int limit);

// The size of a step in red, green and blue, as a step in brightness.
template <typename Number>
Number BrightnessGap(Number red, Number green, Number blue) {
  return static_cast<Number>(static_cast<Number>(std::abs(static_cast<Number>(5 * red + 9 * green + 2 * blue))) / 16);
}

// And as a whole. Lossy formats keep brightness better than hue, so hue counts for a third.
template <typename Number>
Number PhotoDistance(Number red, Number green, Number blue) {
  const auto size = [](auto step) { return static_cast<Number>(std::abs(static_cast<Number>(step))); };
  return std::max(BrightnessGap(red, green, blue),
                  static_cast<Number>(std::max(size(red), std::max(size(green), size(blue))) / 3));
}

}  // namespace retake::compare
