#include "replay/diff/sampling.h"

#include <cmath>
#include <ranges>

#include "replay/diff/noise.h"

namespace retake::diff {
namespace {

// Smaller steps would fit any levels.
constexpr int kMinSampleStep = 8;

bool LieOnSteps(const std::vector<int>& levels, int steps) {
  const auto [low, high] = std::ranges::minmax(levels);
  const double step = static_cast<double>(high - low) / steps;
  return step >= kMinSampleStep && std::ranges::all_of(levels, [&, base = low](int level) {
           return std::abs(std::remainder(level - base, step)) < kRounding;
         });
}

}  // namespace

int CountSampledLevels(const Image& part, int channel) {
  std::vector<int> levels;
  for (int y = 0; y < part.rows; ++y) {
    for (int x = 0; x < part.cols; ++x) {
      const int level = part(y, x)[channel];
      if (std::ranges::any_of(levels, [&](int seen) { return std::abs(level - seen) <= kRounding; })) continue;
      if (std::ssize(levels) > kSamples) return 0;
      levels.push_back(level);
    }
  }
  const bool even =
      std::ranges::any_of(std::views::iota(1, kSamples + 1), [&](int steps) { return LieOnSteps(levels, steps); });
  return even ? static_cast<int>(levels.size()) : 0;
}

bool IsResampledPath(const Spot& spot) {
  // Fewer pixels or levels, as in a punctuation mark, can be even by chance.
  constexpr size_t kMinPixels = 14;
  if (spot.patch.size() < kMinPixels) return false;
  const auto is_sampled = [&](const Image& image) {
    return CountSampledLevels(image(spot.box), spot.channel) >= kSamples;
  };
  return is_sampled(spot.pair.expected) != is_sampled(spot.pair.actual);
}

}  // namespace retake::diff
