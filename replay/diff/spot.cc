#include "replay/diff/spot.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

namespace retake::diff {
namespace {

// Added to each edge's contrast, so that a few levels on a faint edge are no large share of it.
constexpr float kContrastFloor = 12;
// Most noise has a lower balance than this, and is not worth measuring further.
constexpr float kCancelled = 0.3F;
// Surroundings with more differences than this, as in hatching, are other things than the patch.
constexpr size_t kMaxCompany = 512;

// The correlation between the level of pixels and their step.
class Proportion {
 public:
  void Add(int before, int after) {
    const int64_t level = after + before;
    const int64_t step = after - before;
    ++count_;
    levels_ += level;
    steps_ += step;
    level_squares_ += level * level;
    step_squares_ += step * step;
    products_ += level * step;
  }

  float Strength() const {
    const auto spread = [&](int64_t products, int64_t a, int64_t b) {
      return static_cast<float>(products * count_ - a * b);
    };
    return std::abs(spread(products_, levels_, steps_)) /
           std::sqrt(spread(level_squares_, levels_, levels_) * spread(step_squares_, steps_, steps_) + 1);
  }

 private:
  int64_t count_ = 0;
  int64_t levels_ = 0;
  int64_t steps_ = 0;
  int64_t level_squares_ = 0;
  int64_t step_squares_ = 0;
  int64_t products_ = 0;
};

// The unexplained pixels of `around`, or none if there are too many.
Patch FindCompany(const cv::Mat_<uint8_t>& unexplained, const cv::Rect& around) {
  Patch company;
  company.reserve(std::min<size_t>(around.area(), kMaxCompany));
  for (int y = around.y; y < around.br().y; ++y) {
    const uint8_t* row = unexplained[y];
    for (int x = around.x; x < around.br().x; ++x) {
      if (row[x] != 0) company.emplace_back(x, y);
    }
    if (company.size() > kMaxCompany) return {};
  }
  return company;
}

// `sign` is that of the patch's own net step.
void AddUpSurroundings(Spot& spot, const cv::Mat_<uint8_t>& unexplained, int sign) {
  const ImagePair& pair = spot.pair;
  const cv::Rect around = Grown(spot.box, kSpotMargin) & Bounds(pair.actual);
  const Patch company = FindCompany(unexplained, around);
  const auto for_each_step = [&](auto visit) {
    for (const auto& [x, y] : company.empty() ? spot.patch : company) {
      const int step = pair.actual(y, x)[spot.channel] - pair.expected(y, x)[spot.channel];
      if (std::abs(step) > kRounding) visit(x, y, step);
    }
  };
  int net = 0;
  int gross = 0;
  for_each_step([&](int, int, int step) {
    ++spot.differing;
    spot.clear += static_cast<int>(std::abs(step) > kClearStep);
    net += sign * step;
    gross += std::abs(step);
  });
  spot.density = static_cast<float>(spot.clear) / static_cast<float>(around.area());
  spot.balance = static_cast<float>(net) / static_cast<float>(gross + 1);
  if (spot.balance < kCancelled) return;

  float contrast = 0;
  Proportion proportion;
  for_each_step([&](int x, int y, int step) {
    const auto repeats = [&](cv::Point other) { return AreAlike(pair, {x, y}, other); };
    spot.distinct += static_cast<int>(std::abs(step) > kClearStep && !repeats({x - 1, y}) && !repeats({x, y - 1}));
    contrast += kContrastFloor + SharedContrast(pair, x, y, 1);
    // The neighbours bring in the background, and a stroke's middle if only its flanks changed.
    for (const auto& [dx, dy] : {std::pair(1, 0), {0, 1}, {-1, 0}, {0, -1}}) {
      proportion.Add(Nearest(pair.expected, x + dx, y + dy)[spot.channel],
                     Nearest(pair.actual, x + dx, y + dy)[spot.channel]);
    }
  });
  spot.gain = static_cast<float>(net) / contrast;
  spot.proportion = proportion.Strength();
}

}  // namespace

bool Spot::PeaksAbove(int levels, float share) const {
  return std::ranges::any_of(patch, [&](cv::Point point) {
    const auto excess = static_cast<float>(Distance(pair.expected(point), pair.actual(point)) - levels);
    return excess > 0 && excess > share * SharedContrast(pair, point.x, point.y, 1);
  });
}

Spot MeasureSpot(const ImagePair& pair, const cv::Mat_<uint8_t>& unexplained, const Patch& patch) {
  Spot spot{.pair = pair, .patch = patch, .box = cv::boundingRect(patch)};
  cv::Vec4i net;
  cv::Vec4i gross;
  for (const cv::Point& point : patch) {
    spot.peak = std::max(spot.peak, Distance(pair.expected(point), pair.actual(point)));
    for (int channel = 0; channel < Pixel::channels; ++channel) {
      const int step = pair.actual(point)[channel] - pair.expected(point)[channel];
      net[channel] += step;
      gross[channel] += std::abs(step);
    }
  }
  spot.channel = static_cast<int>(std::ranges::max_element(gross.val) - gross.val);
  AddUpSurroundings(spot, unexplained, std::clamp(net[spot.channel], -1, 1));
  return spot;
}

}  // namespace retake::diff
