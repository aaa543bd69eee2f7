#include "compare/patches.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "compare/corners.h"
#include "compare/diagonal.h"
#include "compare/gathering.h"
#include "compare/hue.h"
#include "compare/ink.h"
#include "compare/lines.h"
#include "compare/noise.h"
#include "compare/outline.h"
#include "compare/overlay.h"
#include "compare/radius.h"
#include "compare/repaint.h"
#include "compare/reshape.h"
#include "compare/sampling.h"
#include "compare/shadow.h"

namespace retake::compare {
namespace {

// Noise makes the odd suspect among many differing pixels.
bool HasManySuspects(const Patch& patch, int suspects) {
  constexpr int kMinSuspects = 6;
  constexpr ptrdiff_t kRarity = 16;
  return suspects >= kMinSuspects && suspects * kRarity >= std::ssize(patch);
}

// A few suspects will do on a strong edge, if little else differs around them.
bool HasLoneSuspects(const Spot& spot, int suspects) {
  constexpr int kMinSuspects = 3;
  // A word is dense. On a sparse outline, as where an arc ends, rasterisers leave more of them.
  const ptrdiff_t rarity = spot.density > 0.11F ? 32 : 11;
  return spot.peak > kFaintStep && suspects >= kMinSuspects && suspects * rarity >= std::ssize(spot.differing);
}

// One rasteriser wavers only on curves and slopes, where its tiles cut them, and only slightly.
bool IsBeyondWavering(const Spot& spot) {
  constexpr float kMostly = 0.8F;
  if (spot.clear >= 3 && spot.PeaksAbove(kBlurError, 0.5F)) return true;
  // No curve is as dense as a word.
  if (spot.clear >= 40 && spot.density > 0.18F) return true;
  if (spot.balance < kMostly) return false;
  // A lone slanted edge repeats one error, which looks like a proportion.
  const bool shaded = std::ssize(spot.differing) >= std::max(16, spot.box.area() / 32) && spot.Proportion() > kMostly;
  // The longer a curve, the more its wavering evens out, though never below a tenth of a pixel.
  const bool widened = spot.clear >= 5 && spot.Gain() > std::max(0.11, 0.54 / std::sqrt(spot.clear));
  return shaded || widened || HasAnyLine(spot);
}

// Whether the pixels that have certainly changed outnumber the patch, close around it.
bool IsAmidChange(const Spot& spot) {
  return spot.changed > std::max(static_cast<int>(spot.patch.size()), spot.box.area() / 10);
}

// Grain explains the smaller steps along an edge. The few that it leaves go one way, and look like an edit.
bool IsRemnant(const Spot& spot) {
  constexpr int kEnough = 12;
  return spot.clear < kEnough && !IsOverlay(spot.pair, spot.patch[0]);
}

bool IsRedrawnBox(const Spot& spot) {
  return HasChangedLine(spot) || HasNewOutline(spot) || HasCutCorner(spot) || HasNewRadius(spot);
}

bool IsChange(const ImagePair& pair, const Verdicts& verdicts, const Patch& patch, int suspects, bool grainy,
              bool one_rasteriser) {
  const auto is_unsampled = [&] { return one_rasteriser || !IsResampledPath(pair, cv::boundingRect(patch)); };
  const bool blur = !one_rasteriser && IsBlurError(pair, patch);
  if (!blur && HasManySuspects(patch, suspects) && is_unsampled()) return true;
  if (!grainy && IsNewShadow(pair, patch, one_rasteriser)) return true;
  if (blur) return false;
  const Spot spot = MeasureSpot(pair, verdicts, patch);
  if (IsAmidChange(spot) || (one_rasteriser && IsBeyondWavering(spot))) return true;
  const bool whole = !(grainy && IsRemnant(spot));
  const auto is_no_diagonal = [&] { return one_rasteriser || !IsDiagonalError(spot); };
  const bool restroked = HasLoneSuspects(spot, suspects) || (whole && (IsRepainted(spot) || IsReshaped(spot)));
  const bool redrawn = (restroked && is_no_diagonal()) || (whole && IsCrescent(spot)) || IsRedrawnBox(spot);
  if (redrawn && is_unsampled()) return true;
  // Sampling explains no new colour.
  return (whole && HasNewHue(spot)) || (HasNewInk(spot) && is_no_diagonal());
}

}  // namespace

void JudgePatches(const ImagePair& pair, const Grain& grain, bool one_rasteriser, Verdicts& verdicts) {
  DecideByPatch(verdicts, [&](const Patch& patch, int suspects) {
    const bool grainy = grain.reach(patch[0].y / kTileSize, patch[0].x / kTileSize) > 0;
    return IsChange(pair, verdicts, patch, suspects, grainy, one_rasteriser && !grainy);
  });
}

}  // namespace retake::compare
