#include "compare/noise/spot.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

namespace retake::compare {

Spot::Spot(const ImagePair& images, const Verdicts& verdicts, const Patch& pixels, int suspect_pixels,
           bool drawn_by_one)
    : pair(images),
      patch(pixels),
      suspects(suspect_pixels),
      one_rasteriser(drawn_by_one),
      box(cv::boundingRect(patch)) {
  cv::Vec4i sums;
  cv::Vec4i sizes;
  for (const cv::Point& point : patch) {
    peak = std::max(peak, DistanceAt(pair, point));
    for (int each = 0; each < Pixel::channels; ++each) {
      const int step = pair.actual(point)[each] - pair.expected(point)[each];
      sums[each] += step;
      sizes[each] += std::abs(step);
    }
  }
  channel = static_cast<int>(std::ranges::max_element(sizes.val) - sizes.val);

  // The box of a long stroke takes in fills that are far from it. Only other strokes count for that.
  constexpr int kMaxCompactArea = 40 * 40;
  const cv::Rect around = Grown(box, kSpotMargin) & Bounds(verdicts);
  const Verdict first_counted = around.area() > kMaxCompactArea ? kSurrounded : kAdjoining;
  differing.reserve(2 * patch.size());
  for (int y = around.y; y < around.br().y; ++y) {
    const uint8_t* row = verdicts[y];
    for (int x = around.x; x < around.br().x; ++x) {
      if (row[x] == kUnchanged) continue;
      differing.emplace_back(x, y);
      changed += static_cast<int>(row[x] >= first_counted);
    }
  }
  // Surroundings with more differences than this, as in hatching, are other things than the patch.
  constexpr size_t kMaxNearby = 512;
  if (differing.size() > kMaxNearby) differing = patch;
  int gross = 0;
  std::erase_if(differing, [&](cv::Point point) {
    const int step = pair.actual(point)[channel] - pair.expected(point)[channel];
    if (std::abs(step) <= kRounding) return true;
    clear += static_cast<int>(std::abs(step) > kClearStep);
    net += step;
    gross += std::abs(step);
    return false;
  });
  net *= std::clamp(sums[channel], -1, 1);
  density = static_cast<float>(clear) / static_cast<float>(around.area());
  balance = static_cast<float>(net) / static_cast<float>(gross + 1);
}

float Spot::Gain() const {
  // Added to each edge's contrast, so that a few levels on a faint edge are no large share of it.
  constexpr float kContrastFloor = 12;
  float contrast = 0;
  for (const cv::Point& point : differing) contrast += kContrastFloor + SharedContrast(pair, point);
  return static_cast<float>(net) / std::max(contrast, kContrastFloor);
}

float Spot::Depth() const {
  float depth = 0;
  for (const cv::Point& point : patch) {
    const auto excess = static_cast<float>(DistanceAt(pair, point) - kBlurError);
    depth = std::max(depth, excess / std::max(SharedContrast(pair, point), 1.F));
  }
  return depth;
}

float Spot::Proportion() const {
  double count = 0;
  // Each holds a sum for the level, and one for the step.
  cv::Vec2d sums;
  cv::Vec2d squares;
  double products = 0;
  for (const cv::Point& point : differing) {
    if (!Grown(Bounds(pair.actual), -1).contains(point)) continue;
    // The neighbours bring in the background, and a stroke's middle if only its flanks changed.
    for (const cv::Point way : {cv::Point(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
      const int before = pair.expected(point + way)[channel];
      const int after = pair.actual(point + way)[channel];
      const cv::Vec2d reading(after + before, after - before);
      ++count;
      sums += reading;
      squares += reading.mul(reading);
      products += reading[0] * reading[1];
    }
  }
  const cv::Vec2d spreads = squares * count - sums.mul(sums);
  return static_cast<float>(std::abs(products * count - sums[0] * sums[1]) / std::sqrt(spreads[0] * spreads[1] + 1));
}

}  // namespace retake::compare
