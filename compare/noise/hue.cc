#include <cmath>

#include "compare/noise/spot_rules.h"

namespace retake::compare {
namespace {

// Fewer pixels than this can stray by chance.
constexpr int kMinStrays = 6;

cv::Vec3f Color(const Pixel& pixel) { return cv::Vec3b(pixel.val); }

float Length(const cv::Vec3f& step) { return std::sqrt(step.dot(step)); }

// Coverage moves a pixel's colour towards a neighbour's or away from it. This is the part of `step` that does neither,
// or nothing if that is within `tolerance`.
cv::Vec3f OffPalette(const Image& image, cv::Point point, const cv::Vec3f& step, float tolerance) {
  cv::Vec3f least = step;
  for (int y = point.y - 1; y <= point.y + 1; ++y) {
    for (int x = point.x - 1; x <= point.x + 1; ++x) {
      const cv::Vec3f way = Color(Nearest(image, x, y)) - Color(image(point));
      const cv::Vec3f rest = step - way * (step.dot(way) / std::max(way.dot(way), 1.F));
      if (rest.dot(rest) <= tolerance * tolerance) return {};
      if (rest.dot(rest) < least.dot(least)) least = rest;
    }
  }
  return least;
}

}  // namespace

bool HasNewHue(const Spot& spot) {
  if (spot.clear < kMinStrays) return false;
  // So many pixels speak for a larger patch.
  constexpr ptrdiff_t kSample = 48;
  const ptrdiff_t count = std::min(std::ssize(spot.patch), kSample);
  const ptrdiff_t needed = std::max<ptrdiff_t>(kMinStrays, count / 2);
  ptrdiff_t strays = 0;
  cv::Vec3f net;
  float gross = 0;
  for (ptrdiff_t index = 0; index < count; ++index) {
    if (strays + count - index < needed) return false;
    const cv::Point point = spot.patch[index * std::ssize(spot.patch) / count];
    const cv::Vec3f step = Color(spot.pair.actual(point)) - Color(spot.pair.expected(point));
    const float tolerance = 5 + 0.1F * Length(step);
    if (Length(step) <= tolerance) continue;
    const cv::Vec3f off = std::ranges::max(
        {OffPalette(spot.pair.expected, point, step, tolerance), OffPalette(spot.pair.actual, point, step, tolerance)},
        {}, Length);
    if (Length(off) <= tolerance) continue;
    ++strays;
    net += off;
    gross += Length(off);
  }
  // The coloured fringes of subpixel text also leave the palette, but those on a stroke's two sides cancel.
  return strays >= needed && Length(net) > 0.7F * gross;
}

}  // namespace retake::compare
