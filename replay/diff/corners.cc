#include "replay/diff/corners.h"

#include <ranges>

#include "replay/diff/contrast.h"
#include "replay/diff/noise.h"

namespace retake::diff {
namespace {

// The least sides of a box. The strokes of an icon end in smaller corners, which rasterisers do round differently.
constexpr int kShortSide = 4;
constexpr int kLongSide = 16;

// Whether a crisp edge runs so far from `corner`, with the ground on its `outer` side.
bool HasSide(const Image& image, cv::Point corner, cv::Point along, cv::Point outer, int length) {
  return std::ranges::all_of(std::views::iota(0, length), [&](int distance) {
    const cv::Point point = corner + along * distance;
    return Distance(Nearest(image, point), image(corner)) <= kRounding &&
           Distance(Nearest(image, point), Nearest(image, point + outer)) > kRounding;
  });
}

bool IsSquareCorner(const Image& image, cv::Point corner) {
  for (const auto& [dx, dy] : {std::pair(1, 1), {1, -1}, {-1, 1}, {-1, -1}}) {
    const auto has_sides = [&, across = cv::Point(dx, 0), down = cv::Point(0, dy)](int width, int height) {
      return HasSide(image, corner, across, -down, width) && HasSide(image, corner, down, -across, height);
    };
    if (has_sides(kShortSide, kLongSide) || has_sides(kLongSide, kShortSide)) return true;
  }
  return false;
}

// A square corner fills whole pixels, so rasterisers agree on it. A radius of two takes two thirds of the last one.
bool IsCutCorner(const ImagePair& pair, cv::Point point) {
  const int distance = Distance(pair.expected(point), pair.actual(point));
  const auto was_square = [&](const Image& image) {
    // Green alone, at the far end of the shortest sides, rules out most pixels.
    const auto repeats = [&](cv::Point way) {
      return Gap(Nearest(image, point + (kShortSide - 1) * way)[1], image(point)[1]) <= kRounding;
    };
    return (repeats({1, 0}) || repeats({-1, 0})) && (repeats({0, 1}) || repeats({0, -1})) &&
           2 * distance > Contrast(image, point.x, point.y, 1) && IsSquareCorner(image, point);
  };
  return distance > kClearStep + kRounding && (was_square(pair.expected) || was_square(pair.actual));
}

// Between two radii lies a crescent, which is a whole pixel deep at its middle.
bool IsCrescent(const Spot& spot) {
  // A larger one holds pixels that no edge explains.
  constexpr size_t kMaxArea = 64;
  return spot.clear >= 3 && spot.balance > 0.95F && spot.patch.size() <= kMaxArea &&
         std::min(spot.box.width, spot.box.height) > 2 && spot.PeaksAbove(kRounding, 0.65F) && spot.Gain() > 0.3F;
}

}  // namespace

bool HasNewCorner(const Spot& spot) {
  return IsCrescent(spot) ||
         std::ranges::any_of(spot.patch, [&](cv::Point point) { return IsCutCorner(spot.pair, point); });
}

}  // namespace retake::diff
