#include "compare/contrast.h"

namespace retake::compare {
namespace {

// The lowest and the highest levels at each of four pixels.
struct Extremes {
  Quad low;
  Quad high;

  static Extremes Of(Quad quad) { return {quad, quad}; }
  Extremes operator|(const Extremes& other) const { return {Min(low, other.low), Max(high, other.high)}; }

  // Each pixel takes in the one after it.
  Extremes Widened() const { return *this | Extremes{Rotated(low), Rotated(high)}; }
  int FirstRange() const { return LargestChannels(high - low)[0]; }
};

// Three loads cover the nearest neighbours of a pixel away from the image's edges.
int NearestContrast(const Image& image, int x, int y) {
  const uint8_t* left = image.ptr(y, x - 1);
  const auto row = [](const uint8_t* first) { return Extremes::Of(LoadQuad(first)); };
  return (row(left - image.step) | row(left) | row(left + image.step)).Widened().Widened().FirstRange();
}

// Those of all of `box`, in the first pixel.
[[gnu::noinline]] Extremes ExtremesWithin(const Image& image, const cv::Rect& box) {
  const auto scan = [&](auto load, int pixels) {
    Extremes extremes = Extremes::Of(load(&image(box.tl())));
    for (int y = box.y; y < box.br().y; ++y) {
      const Pixel* row = &image(y, box.x);
      for (int x = 0; x < box.width; x += pixels)
        extremes = extremes | Extremes::Of(load(row + std::min(x, box.width - pixels)));
    }
    return extremes;
  };
  return box.width < kQuadPixels ? scan(LoadOne, 1) : scan(LoadQuad, kQuadPixels).Widened().Widened().Widened();
}

}  // namespace

LevelRange RangeOfLevels(const Image& part) {
  const auto first = [](Quad quad) { return Pixel(quad[0], quad[1], quad[2], quad[3]); };
  const Extremes extremes = ExtremesWithin(part, Bounds(part));
  return {first(extremes.low), first(extremes.high)};
}

int Contrast(const Image& image, const cv::Rect& box) {
  return ExtremesWithin(image, box & Bounds(image)).FirstRange();
}

int Contrast(const Image& image, int x, int y, int radius) {
  const bool inside = x > 0 && y > 0 && x + 2 < image.cols && y + 1 < image.rows;
  return radius == 1 && inside ? NearestContrast(image, x, y) : Contrast(image, Grown({x, y, 1, 1}, radius));
}

float SharedContrast(const ImagePair& pair, int x, int y, int radius) {
  return static_cast<float>(std::min(Contrast(pair.expected, x, y, radius), Contrast(pair.actual, x, y, radius)));
}

QuadNumbers SharedContrasts(const ImagePair& pair, cv::Point first) {
  const auto contrasts = [&](const Image& image) {
    const auto row = [&](int y) {
      const Pixel* own = &image(y, first.x);
      return Extremes::Of(LoadQuad(own - 1)) | Extremes::Of(LoadQuad(own)) | Extremes::Of(LoadQuad(own + 1));
    };
    const Extremes around = row(first.y - 1) | row(first.y) | row(first.y + 1);
    return std::bit_cast<Quad>(LargestChannels(around.high - around.low));
  };
  return std::bit_cast<QuadNumbers>(Min(contrasts(pair.expected), contrasts(pair.actual)));
}

}  // namespace retake::compare
