#include "replay/diff/repaint.h"

#include <array>
#include <cmath>

#include "replay/diff/noise.h"

namespace retake::diff {
namespace {

// Fewer pixels than this can agree by chance.
constexpr int kMinEvidence = 8;
// The least step that counts as new paint: so many levels, plus a share of the contrast around it.
constexpr float kMinStep = 4;
constexpr float kMinStepShare = 0.06F;
// This share of a crest must be within kEvenness of its typical step.
constexpr float kMinAgreement = 0.75F;
constexpr float kEvenness = 0.35F;
// How closely the steps of a stroke in new paint follow its coverage, as a correlation.
constexpr double kMinProportion = 0.8;
// The mean gain or loss of coverage that no rasteriser keeps up on both flanks of a stroke.
constexpr float kMinWidening = 0.25F;
constexpr int kMaxStrokeWidth = 6;
// The most by which rasterisers disagree on the coverage along a level or upright edge.
constexpr float kStraightCoverageError = 0.3F;

const std::array<cv::Point, 4> kDirections = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

int Step(const ImagePair& pair, cv::Point point, int channel) {
  return Nearest(pair.actual, point.x, point.y)[channel] - Nearest(pair.expected, point.x, point.y)[channel];
}

// Whether two pixels have one colour in the expected image, and one in the actual.
bool AreAlike(const ImagePair& pair, cv::Point a, cv::Point b) {
  return Bounds(pair.actual).contains(b) && Distance(pair.expected(a), pair.expected(b)) <= 1 &&
         Distance(pair.actual(a), pair.actual(b)) <= 1;
}

// Whether a pixel lies between its neighbours, going across the stroke, in either image.
bool IsOnFlank(const ImagePair& pair, cv::Point point, int channel) {
  const auto is_between = [&](const Image& image) {
    const auto rise = [&](int dx, int dy) {
      return image(point)[channel] - Nearest(image, point.x + dx, point.y + dy)[channel];
    };
    const std::pair across{rise(-1, 0), rise(1, 0)};
    const std::pair down{rise(0, -1), rise(0, 1)};
    const auto steepness = [](std::pair<int, int> rises) { return std::abs(rises.first) + std::abs(rises.second); };
    const auto [before, after] = steepness(across) > steepness(down) ? across : down;
    return before * after < 0;
  };
  return is_between(pair.expected) || is_between(pair.actual);
}

bool IsNewPaint(const ImagePair& pair, cv::Point point, int channel) {
  return static_cast<float>(std::abs(Step(pair, point, channel))) >
         kMinStep + kMinStepShare * SharedContrast(pair, point.x, point.y, 1);
}

// Whether each pixel changed in proportion to how much of it the stroke covers. Small text has no crest to go by.
bool IsShaded(const ImagePair& pair, const Patch& patch, int channel) {
  // A faint sliver that gains a few levels all along would pass the test of proportion.
  const auto is_clear = [&](cv::Point point) {
    return std::abs(Step(pair, point, channel)) > 2 * kBlurError && IsNewPaint(pair, point, channel);
  };
  if (2 * std::ssize(patch) < 3 * ptrdiff_t{kMinEvidence} || std::ranges::none_of(patch, is_clear)) return false;
  // The neighbours bring in the background, and a stroke's middle if only its flanks changed.
  cv::Vec2d sum;
  cv::Matx22d products;
  for (const cv::Point& point : patch) {
    for (const cv::Point& direction : kDirections) {
      const cv::Point next = point + direction;
      const int before = Nearest(pair.expected, next.x, next.y)[channel];
      const int after = Nearest(pair.actual, next.x, next.y)[channel];
      const cv::Vec2d level_and_step(after + before, after - before);
      sum += level_and_step;
      products += level_and_step * level_and_step.t();
    }
  }
  const cv::Matx22d covariance = products * static_cast<double>(patch.size() * kDirections.size()) - sum * sum.t();
  return std::abs(covariance(0, 1)) > kMinProportion * std::sqrt(covariance(0, 0) * covariance(1, 1));
}

bool HasEvenCrest(const ImagePair& pair, const Patch& patch, int channel) {
  std::vector<int> steps;
  // The weight of a slanted hairline is each rasteriser's own, but no two pixels along such a line are alike.
  int steady = 0;
  for (const cv::Point& point : patch) {
    if (IsOnFlank(pair, point, channel)) continue;
    steps.push_back(Step(pair, point, channel));
    const auto is_alike = [&](cv::Point direction) { return AreAlike(pair, point, point + direction); };
    steady += static_cast<int>(std::ranges::any_of(kDirections, is_alike) && IsNewPaint(pair, point, channel));
  }
  if (steps.size() < kMinEvidence || steady < kMinEvidence / 2 || steady * std::ptrdiff_t{5} < std::ssize(steps))
    return false;
  std::ranges::sort(steps);
  const auto typical = static_cast<float>(steps[steps.size() / 2]);
  const auto agrees = [typical](int step) {
    return std::abs(static_cast<float>(step) - typical) <= kEvenness * std::abs(typical);
  };
  return static_cast<float>(std::ranges::count_if(steps, agrees)) >= kMinAgreement * static_cast<float>(steps.size());
}

// Whether a level or upright line runs from `start` in one new colour. Rasterisers agree closely on such lines.
bool StartsChangedLine(const ImagePair& pair, cv::Point start, cv::Point along, int channel) {
  for (int distance = 1; distance < kMinEvidence; ++distance) {
    if (!AreAlike(pair, start, start + along * distance)) return false;
  }
  const cv::Point middle = start + along * (kMinEvidence / 2);
  const cv::Point side(along.y, along.x);
  const int step = Step(pair, middle, channel);
  const int before = Step(pair, middle - side, channel);
  const int after = Step(pair, middle + side, channel);
  const bool alone = std::abs(before) <= kRounding && std::abs(after) <= kRounding;
  if (alone && !IsOnFlank(pair, middle, channel)) return IsNewPaint(pair, middle, channel);
  const auto kept = static_cast<float>(std::min(std::abs(step), std::abs(before + step + after)));
  return kept > kMinStep + kStraightCoverageError * SharedContrast(pair, middle.x, middle.y, 1);
}

// Whether, a little way past the unchanged middle of a stroke, its other flank changed as this one did.
bool HasTwinFlank(const ImagePair& pair, cv::Point point, int channel) {
  const int step = Step(pair, point, channel);
  return std::ranges::any_of(kDirections, [&](cv::Point direction) {
    bool crossed = false;
    for (int distance = 1; distance <= kMaxStrokeWidth; ++distance) {
      const int other = Step(pair, point + direction * distance, channel);
      if (2 * other * step < step * step) {
        crossed = true;
      } else if (crossed) {
        return true;
      }
    }
    return false;
  });
}

bool IsWidened(const ImagePair& pair, const Patch& patch, int channel) {
  if (std::ssize(patch) < 2 * ptrdiff_t{kMinEvidence}) return false;
  float gain = 0;
  float contrast = 0;
  for (const cv::Point& point : patch) {
    if (HasTwinFlank(pair, point, channel)) gain += static_cast<float>(Step(pair, point, channel));
    contrast += 3 * kMinStep + SharedContrast(pair, point.x, point.y, 1);
  }
  return std::abs(gain) >= kMinWidening * contrast;
}

}  // namespace

bool IsRepainted(const ImagePair& pair, const Patch& patch) {
  if (patch.size() < kMinEvidence) return false;
  cv::Vec4i net;
  cv::Vec4i gross;
  for (const cv::Point& point : patch) {
    for (int channel = 0; channel < 4; ++channel) {
      net[channel] += Step(pair, point, channel);
      gross[channel] += std::abs(Step(pair, point, channel));
    }
  }
  const int channel = static_cast<int>(std::ranges::max_element(gross.val) - gross.val);
  const auto starts_line = [&](cv::Point point) {
    return StartsChangedLine(pair, point, {1, 0}, channel) || StartsChangedLine(pair, point, {0, 1}, channel);
  };
  if (std::ranges::any_of(patch, starts_line)) return true;
  // What one flank gained and the other lost is a line that lies a little to one side.
  if (2 * std::abs(net[channel]) < gross[channel]) return false;
  return IsShaded(pair, patch, channel) || HasEvenCrest(pair, patch, channel) || IsWidened(pair, patch, channel);
}

}  // namespace retake::diff
