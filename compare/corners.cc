#include "compare/corners.h"

#include <ranges>

#include "compare/contrast.h"
#include "compare/noise.h"

namespace retake::compare {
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

// Whether a long edge, which both images draw alike, starts just past one end of the spot.
bool StartsSide(const Spot& spot, cv::Point end, cv::Point along) {
  const ImagePair& pair = spot.pair;
  const cv::Point start = end + 2 * along;
  return !spot.box.contains(end + along) && Bounds(pair.actual).contains(start) &&
         Distance(pair.expected(start), pair.actual(start)) <= kBlurError &&
         2 * SharedContrast(pair, start.x, start.y, 1) > static_cast<float>(spot.peak) &&
         std::ranges::all_of(std::views::iota(1, kLongSide + 2 * kShortSide),
                             [&](int distance) { return AreAlike(pair, start, start + distance * along); });
}

}  // namespace

bool IsOnBoxCorner(const Spot& spot) {
  return std::max(spot.box.width, spot.box.height) <= kLongSide && std::ranges::any_of(spot.patch, [&](cv::Point end) {
           return StartsSide(spot, end, {1, 0}) || StartsSide(spot, end, {-1, 0}) || StartsSide(spot, end, {0, 1}) ||
                  StartsSide(spot, end, {0, -1});
         });
}

bool HasCutCorner(const Spot& spot) {
  return std::ranges::any_of(spot.patch, [&](cv::Point point) { return IsCutCorner(spot.pair, point); });
}

// A crescent is a whole pixel deep at its middle.
bool IsCrescent(const Spot& spot) {
  // A larger one holds pixels that no edge explains.
  constexpr size_t kMaxArea = 64;
  const bool bent = std::min(spot.box.width, spot.box.height) > 2;
  if (!bent || spot.clear < 3 || spot.balance <= 0.85F || spot.patch.size() > kMaxArea) return false;
  const float gain = spot.Gain();
  if (spot.balance > 0.95F && gain > 0.3F && spot.PeaksAbove(kRounding, 0.65F)) return true;
  // Half as deep will do on a box, whose corners rasterisers draw more alike than the curves of a path.
  return gain > 0.18F && spot.clear >= 8 && spot.peak > kFaintStep && spot.PeaksAbove(kBlurError, 0.4F) &&
         IsOnBoxCorner(spot);
}

}  // namespace retake::compare
