// The rules for text and icons that kept their shapes. They are all edge, so no one pixel proves that they changed.

#include <bitset>

#include "compare/noise/spot_rules.h"

namespace retake::compare {
namespace {

// A GPU draws a path in four steps of coverage, which err far. Text takes any level under any rasteriser.
bool HasManyLevels(const Spot& spot) {
  constexpr size_t kPathLevels = 5;
  return std::ranges::all_of(std::array{&spot.pair.expected, &spot.pair.actual}, [&](const Image* image) {
    std::bitset<UINT8_MAX + 1> seen;
    for (const Pixel& pixel : (*image)(spot.box)) seen.set(pixel[spot.channel]);
    // Rounding may split a level in two.
    return (seen & ~(seen << 1) & ~(seen << 2)).count() > kPathLevels;
  });
}

// Whether enough pixels went from level `before` to level `after` to show that these are the ink's own.
bool IsFullInk(const Spot& spot, int channel, int before, int after) {
  // A ring repeats a partly covered pixel where it touches its four sides, and a straight stroke all along.
  constexpr int kMinPixels = 12;
  constexpr int kMinStrokes = 4;
  const ImagePair& pair = spot.pair;
  int pixels = 0;
  int strokes = 0;
  for (const cv::Point& point : spot.differing) {
    if (std::abs(pair.expected(point)[channel] - before) > 1 || std::abs(pair.actual(point)[channel] - after) > 1)
      continue;
    ++pixels;
    strokes += static_cast<int>(!AreAlike(pair, point, {point.x - 1, point.y}) &&
                                !AreAlike(pair, point, {point.x, point.y - 1}));
  }
  return pixels >= kMinPixels && strokes >= kMinStrokes;
}

}  // namespace

bool HasNewShade(const Spot& spot) {
  // Fewer pixels must follow the ink more closely, since they can do so by chance.
  constexpr int kManyPixels = 44;
  const bool enough = spot.differing.size() >= 16 || (spot.clear >= 4 && spot.differing.size() > 4);
  // The straight sides of a sparse outline repeat one error, so more of its pixels must go one way.
  const bool one_way = spot.balance > (spot.density > kDense ? 0.4F : 0.6F);
  return enough && one_way && spot.Proportion() > (spot.clear >= kManyPixels ? 0.4F : 0.85F);
}

bool HasNewWeight(const Spot& spot) {
  if (spot.balance <= 0.87F || spot.clear < 32) return false;
  // One rasteriser draws a hairline at 45 degrees with a third less ink than another.
  if (spot.density <= kDense) return spot.Gain() > 0.33F;
  // The next weight of a font, such as 500 for 400, gains least.
  return spot.Gain() > (HasManyLevels(spot) ? 0.045F : 0.15F);
}

bool HasNewInk(const Spot& spot) {
  // A narrower spot may be a hairline or a row of dots, which covers no pixel in full.
  constexpr int kMinIconSize = 6;
  if (std::min(spot.box.width, spot.box.height) < kMinIconSize) return false;
  const LevelRange before = RangeOfLevels(spot.pair.expected, Grown(spot.box, 1));
  const LevelRange after = RangeOfLevels(spot.pair.actual, Grown(spot.box, 1));
  // The spot's own channel is that of the strongest edges. The ink may have changed in another.
  for (int channel = 0; channel < Pixel::channels; ++channel) {
    const auto is_new = [&](int from, int to) {
      return std::abs(to - from) > kClearStep && IsFullInk(spot, channel, from, to);
    };
    if (is_new(before.low[channel], after.low[channel]) || is_new(before.high[channel], after.high[channel]))
      return true;
  }
  return false;
}

}  // namespace retake::compare
