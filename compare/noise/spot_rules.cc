#include "compare/noise/spot_rules.h"

#include <cmath>
#include <utility>

namespace retake::compare {
namespace {

// Rule "suspects". Noise makes only the odd suspect among many differing pixels.
bool HasManySuspects(const Spot& spot) {
  const auto has = [&](int least, ptrdiff_t one_in, const Patch& among) {
    return spot.suspects >= least && spot.suspects * one_in >= std::ssize(among);
  };
  // Fewer will do on a strong edge. A word is dense; on a sparse outline, as where an arc ends, noise makes more.
  return has(6, 16, spot.patch) || (spot.peak > kFaintStep && has(3, spot.density > kDense ? 32 : 11, spot.differing));
}

// Rule "surrounded". A patch that the changes close around it outnumber is a part of them.
bool IsSurrounded(const Spot& spot) {
  return spot.changed > std::max(static_cast<int>(spot.patch.size()), spot.box.area() / 10);
}

// Rule "one-rasteriser". One rasteriser wavers only on curves and slopes, where its tiles cut them, and only slightly.
bool IsBeyondWavering(const Spot& spot) {
  if (!spot.one_rasteriser) return false;
  if (spot.clear >= 3 && spot.Depth() > 0.5F) return true;
  // No curve is as dense as a word.
  if (spot.clear >= 40 && spot.density > 0.18F) return true;
  if (spot.balance < kMostlyOneWay) return false;
  // The longer a curve, the more its wavering evens out, though never below a tenth of a pixel.
  const bool widened = spot.clear >= 5 && spot.Gain() > std::max(0.11, 0.54 / std::sqrt(spot.clear));
  return widened || (spot.differing.size() >= 16 && spot.Proportion() > 0.8F);
}

// A rule that names a kind of change comes before one that may find any kind.
constexpr std::pair<Verdict, bool (*)(const Spot&)> kSpotRules[] = {{kShadow, HasNewShadow},
                                                                    {kSurrounded, IsSurrounded},
                                                                    {kLine, HasNewLine},
                                                                    {kShade, HasNewShade},
                                                                    {kHue, HasNewHue},
                                                                    {kInkLevel, HasNewInk},
                                                                    {kWeight, HasNewWeight},
                                                                    {kGlyph, HasNewGlyph},
                                                                    {kCorner, HasNewCorner},
                                                                    {kSuspects, HasManySuspects},
                                                                    {kOneRasteriser, IsBeyondWavering}};

}  // namespace

Verdict JudgeSpot(const Spot& spot) {
  // Two rasterisers' blurs differ by a few levels anywhere, so only a shadow that one image lacks counts there.
  if (spot.peak <= kBlurError && !spot.one_rasteriser) return HasNewShadow(spot) ? kShadow : kPassed;
  for (const auto& [rule, objects] : kSpotRules) {
    if (objects(spot)) return rule;
  }
  return kPassed;
}

}  // namespace retake::compare
