#include "replay/diff/ink.h"

#include "replay/diff/contrast.h"
#include "replay/diff/sampling.h"

namespace retake::diff {
namespace {

// A sparser or a narrower spot may be a hairline or a row of dots, which covers no pixel in full.
constexpr float kMinIconDensity = 0.09F;
constexpr int kMinIconSize = 6;
// Symmetry can repeat a partly covered pixel eight times, and a straight stroke any number of times.
constexpr int kMinFullPixels = 9;
constexpr int kMinFullStrokes = 4;

// The lowest or the highest level of an area, in each image.
struct Extreme {
  int before = 0;
  int after = 0;
};

// Whether enough pixels have the extreme level in both images to show that it is the ink's own.
bool IsFullInk(const Spot& spot, const Extreme& extreme) {
  const ImagePair& pair = spot.pair;
  int pixels = 0;
  int strokes = 0;
  for (const cv::Point& point : spot.differing) {
    if (std::abs(pair.expected(point)[spot.channel] - extreme.before) > 1 ||
        std::abs(pair.actual(point)[spot.channel] - extreme.after) > 1) {
      continue;
    }
    ++pixels;
    strokes += static_cast<int>(!RepeatsNeighbour(pair, point));
  }
  return pixels >= kMinFullPixels && strokes >= kMinFullStrokes;
}

// A path that takes every step of coverage shows its ink, even in a single pixel.
bool Outdoes(const Image& other, const Image& sampled, int channel) {
  if (CountSampledLevels(sampled, channel) <= kSamples) return false;
  const LevelRange shown = RangeOfLevels(sampled, channel);
  const LevelRange found = RangeOfLevels(other, channel);
  return std::max(shown.low - found.low, found.high - shown.high) > kClearStep;
}

}  // namespace

bool HasNewInk(const Spot& spot) {
  if (spot.density <= kMinIconDensity || std::min(spot.box.width, spot.box.height) < kMinIconSize) return false;
  const cv::Rect around = Grown(spot.box, 1) & Bounds(spot.pair.actual);
  const Image expected = spot.pair.expected(around);
  const Image actual = spot.pair.actual(around);
  const LevelRange before = RangeOfLevels(expected, spot.channel);
  const LevelRange after = RangeOfLevels(actual, spot.channel);
  const auto is_new = [&](const Extreme& extreme) {
    return std::abs(extreme.after - extreme.before) > kClearStep &&
           (IsFullInk(spot, extreme) || Outdoes(expected, actual, spot.channel) ||
            Outdoes(actual, expected, spot.channel));
  };
  return is_new({before.low, after.low}) || is_new({before.high, after.high});
}

}  // namespace retake::diff
