#include "replay/diff/corners.h"

#include <ranges>

#include "replay/diff/noise.h"

namespace retake::diff {
namespace {

// The least sides of a box. The strokes of an icon end in smaller corners, which rasterisers do round differently.
constexpr int kShortSide = 4;
constexpr int kLongSide = 16;

const Pixel& At(const Image& image, cv::Point point) { return Nearest(image, point.x, point.y); }

// Whether a crisp edge runs so far from `corner`, with the ground on its `outer` side.
bool HasSide(const Image& image, cv::Point corner, cv::Point along, cv::Point outer, int length) {
  return std::ranges::all_of(std::views::iota(0, length), [&](int distance) {
    const cv::Point point = corner + along * distance;
    return Distance(At(image, point), image(corner)) <= kRounding &&
           Distance(At(image, point), At(image, point + outer)) > kRounding;
  });
}

// `across` and `down` lead along the two sides.
bool IsCut(const Image& square, const Image& other, cv::Point corner, cv::Point across, cv::Point down) {
  // A radius of two pixels takes two thirds of the corner's pixel.
  if (2 * Distance(other(corner), square(corner)) <= Contrast(square, corner.x, corner.y, 1)) return false;
  const auto has_sides = [&](int width, int height) {
    return HasSide(square, corner, across, -down, width) && HasSide(square, corner, down, -across, height);
  };
  return has_sides(kShortSide, kLongSide) || has_sides(kLongSide, kShortSide);
}

// A square corner fills whole pixels, so rasterisers agree on it.
bool IsSquareInOne(const ImagePair& pair, cv::Point point) {
  const auto& [expected, actual] = pair;
  if (Distance(expected(point), actual(point)) <= kClearStep + kRounding) return false;
  for (const auto& [dx, dy] : {std::pair(1, 1), {1, -1}, {-1, 1}, {-1, -1}}) {
    if (IsCut(expected, actual, point, {dx, 0}, {0, dy}) || IsCut(actual, expected, point, {dx, 0}, {0, dy}))
      return true;
  }
  return false;
}

// Between two radii lies a crescent, which is a whole pixel deep at its middle.
bool IsCrescent(const Spot& spot) {
  return spot.clear >= 3 && spot.balance > 0.95F && spot.gain > 0.3F && std::min(spot.box.width, spot.box.height) > 2 &&
         spot.PeaksAbove(kRounding, 0.65F);
}

}  // namespace

bool HasNewCorner(const Spot& spot) {
  return IsCrescent(spot) ||
         std::ranges::any_of(spot.patch, [&](cv::Point point) { return IsSquareInOne(spot.pair, point); });
}

}  // namespace retake::diff
