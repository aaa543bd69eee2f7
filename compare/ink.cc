#include "compare/ink.h"

#include "compare/contrast.h"
#include "compare/sampling.h"

namespace retake::compare {
namespace {

// A sparser or a narrower spot may be a hairline or a row of dots, which covers no pixel in full.
constexpr float kMinIconDensity = 0.09F;
constexpr int kMinIconSize = 6;
// A ring repeats a partly covered pixel where it touches its four sides, and a straight stroke all along.
constexpr int kMinFullPixels = 12;
constexpr int kMinFullStrokes = 4;

// The lowest or the highest level of one channel in an area, in each image.
struct Extreme {
  int channel = 0;
  int before = 0;
  int after = 0;

  int step() const { return std::abs(after - before); }
};

// The spot's own channel is that of the strongest edges, where noise is largest. The ink may have changed in another.
Extreme MostChanged(const Pixel& before, const Pixel& after) {
  const auto in = [&](int channel) { return Extreme{channel, before[channel], after[channel]}; };
  return std::ranges::max({in(0), in(1), in(2), in(3)}, {}, &Extreme::step);
}

// Whether enough pixels have the extreme level in both images to show that it is the ink's own.
bool IsFullInk(const Spot& spot, const Extreme& extreme) {
  const ImagePair& pair = spot.pair;
  int pixels = 0;
  int strokes = 0;
  for (const cv::Point& point : spot.differing) {
    if (std::abs(pair.expected(point)[extreme.channel] - extreme.before) > 1 ||
        std::abs(pair.actual(point)[extreme.channel] - extreme.after) > 1) {
      continue;
    }
    ++pixels;
    strokes += static_cast<int>(!RepeatsNeighbour(pair, point));
  }
  return pixels >= kMinFullPixels && strokes >= kMinFullStrokes;
}

// A part of one image, and the levels that it spans.
struct Icon {
  explicit Icon(const Image& part) : pixels(part), range(RangeOfLevels(part)) {}

  Image pixels;
  LevelRange range;
};

// A sampled path may show its ink, even in a single pixel.
bool Outdoes(const Icon& other, const Icon& sampled, int channel) {
  const int excess = std::max(sampled.range.low[channel] - other.range.low[channel],
                              other.range.high[channel] - sampled.range.high[channel]);
  return excess > kClearStep && ShowsFullInk(sampled.pixels, channel);
}

}  // namespace

bool HasNewInk(const Spot& spot) {
  if (spot.density <= kMinIconDensity || std::min(spot.box.width, spot.box.height) < kMinIconSize) return false;
  const cv::Rect around = Grown(spot.box, 1) & Bounds(spot.pair.actual);
  const Icon expected(spot.pair.expected(around));
  const Icon actual(spot.pair.actual(around));
  const auto is_new = [&](const Extreme& extreme) {
    return extreme.step() > kClearStep && (IsFullInk(spot, extreme) || Outdoes(expected, actual, extreme.channel) ||
                                           Outdoes(actual, expected, extreme.channel));
  };
  return is_new(MostChanged(expected.range.low, actual.range.low)) ||
         is_new(MostChanged(expected.range.high, actual.range.high));
}

}  // namespace retake::compare
