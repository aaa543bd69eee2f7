#include "compare/diagonal.h"

#include <array>
#include <numbers>

#include <opencv2/imgproc.hpp>

namespace retake::compare {
namespace {

bool RunsDiagonally(const Spot& spot) {
  constexpr double kMostly = 0.55;
  const auto on_diagonal = std::ranges::count_if(spot.patch, [&](cv::Point point) {
    return std::ranges::any_of(std::array{cv::Point(1, 1), cv::Point(1, -1), cv::Point(-1, 1), cv::Point(-1, -1)},
                               [&](cv::Point way) { return AreAlike(spot.pair, point, point + way); });
  });
  return static_cast<double>(on_diagonal) >= kMostly * static_cast<double>(spot.patch.size());
}

cv::Rect Surround(const Spot& spot) { return Grown(spot.box, 1) & Bounds(spot.pair.actual); }

// How far each pixel around the spot departs from the ground.
cv::Mat InkOf(const Image& image, const Spot& spot) {
  cv::Mat levels;
  cv::extractChannel(image(Surround(spot)), levels, spot.channel);
  cv::absdiff(levels, levels.at<uint8_t>(0, 0), levels);
  return levels;
}

// A thin stroke has ink on all four sides of a pixel only where it meets another.
bool IsThin(const cv::Mat& ink, const Spot& spot) {
  constexpr int kRarity = 16;
  double peak = 0;
  cv::minMaxIdx(ink, nullptr, &peak);
  PixelSet inner;
  cv::erode(ink > peak / 3, inner, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
  const cv::Point origin = Surround(spot).tl();
  return kRarity * std::ranges::count_if(spot.patch, [&](cv::Point point) { return inner(point - origin) != 0; }) <=
         std::ssize(spot.patch);
}

}  // namespace

bool IsDiagonalError(const Spot& spot) {
  constexpr int kMaxIconSize = 24;
  // A new shade is more closely in proportion to the ink.
  constexpr float kMaxProportion = 0.85F;
  if (std::max(spot.box.width, spot.box.height) > kMaxIconSize || !RunsDiagonally(spot)) return false;
  const cv::Mat before = InkOf(spot.pair.expected, spot);
  const cv::Mat after = InkOf(spot.pair.actual, spot);
  const auto [less, more] = std::minmax({cv::sum(before)[0], cv::sum(after)[0]});
  // A CPU inks a hairline by its width along a row, and a GPU by its area.
  return more < std::numbers::sqrt2 * less && IsThin(cv::max(before, after), spot) &&
         spot.Proportion() < kMaxProportion;
}

}  // namespace retake::compare
