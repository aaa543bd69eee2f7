#include "compare/noise/noise.h"

#include <algorithm>
#include <functional>

#include "compare/noise/patches.h"
#include "compare/noise/pixel_rules.h"
#include "compare/noise/rasteriser.h"
#include "compare/noise/spot_rules.h"

namespace retake::compare {

Changes::Changes(const ImagePair& pair, const Sensitivity& sensitivity, const std::vector<cv::Rect>& edited) {
  if (sensitivity.exact) {
    verdicts_ = MarkDiffering(pair, sensitivity.color_limit, kExact);
    return;
  }
  const int limit = std::max(sensitivity.color_limit, kRounding);
  const bool one_rasteriser = ShareRasteriser(pair);
  verdicts_ = JudgePixels(pair, limit);
  JudgePatches(verdicts_, [&](const Patch& patch, int suspects) {
    return JudgeSpot(Spot(pair, verdicts_, patch, suspects, one_rasteriser));
  });
  for (const cv::Rect& box : edited) {
    // An edit that shows by itself is outlined better without the noise around it.
    if (cv::countNonZero(verdicts_(box) >= kAdjoining) > 0) continue;
    MarkDiffering({pair.expected(box), pair.actual(box)}, limit, kEdited).copyTo(verdicts_(box));
  }
}

PixelSet Changes::Pixels() const { return verdicts_ >= kAdjoining; }

std::vector<std::string> Changes::RulesIn(const cv::Rect& box, const cv::Rect& other_box) const {
  std::array<int64_t, kAdjoining + kRuleNames.size()> pixels{};
  for (const cv::Rect& part :
       {box & Bounds(verdicts_), other_box == box ? cv::Rect() : other_box & Bounds(verdicts_)}) {
    for (int y = part.y; y < part.br().y; ++y)
      std::for_each_n(&verdicts_(y, part.x), part.width, [&](uint8_t verdict) { ++pixels[verdict]; });
  }
  std::vector<size_t> rules;
  for (size_t rule = kAdjoining; rule < pixels.size(); ++rule) {
    if (pixels[rule] > 0) rules.push_back(rule);
  }
  // These two only extend what another rule found.
  const auto extends = [](size_t rule) { return rule == kAdjoining || rule == kSurrounded; };
  if (!std::ranges::all_of(rules, extends)) std::erase_if(rules, extends);
  std::ranges::stable_sort(rules, std::greater(), [&](size_t rule) { return pixels[rule]; });
  std::vector<std::string> names(rules.size());
  std::ranges::transform(rules, names.begin(), [](size_t rule) { return kRuleNames[rule - kAdjoining]; });
  return names;
}

}  // namespace retake::compare
