#include "replay/diff/patches.h"

#include <cmath>
#include <utility>

#include <opencv2/imgproc.hpp>

#include "replay/diff/corners.h"
#include "replay/diff/lines.h"
#include "replay/diff/noise.h"
#include "replay/diff/pixel_verdict.h"
#include "replay/diff/rasteriser.h"
#include "replay/diff/repaint.h"
#include "replay/diff/reshape.h"

namespace retake::diff {
namespace {

// A long stroke is judged in pieces of this many pixels, so that noise on one part cannot hide a change in another.
constexpr size_t kPatchSize = 192;

struct Case {
  Patch patch;
  int suspects = 0;
  bool changed = false;
};

// Gathers the undecided pixels that are connected to `start`. Those beside a change are a part of it.
Case Gather(cv::Point start, PixelSet& verdicts) {
  Case gathered;
  Patch& patch = gathered.patch;
  const auto take = [&](cv::Point point) {
    gathered.suspects += static_cast<int>(std::exchange(verdicts(point), kGathered) == kSuspect);
    patch.push_back(point);
  };
  take(start);
  for (size_t next = 0; next < patch.size() && patch.size() < kPatchSize; ++next) {
    const cv::Rect around = Grown({patch[next], cv::Size(1, 1)}, 1) & Bounds(verdicts);
    for (int y = around.y; y < around.br().y; ++y) {
      for (int x = around.x; x < around.br().x; ++x) {
        gathered.changed |= verdicts(y, x) == kChanged;
        if (IsUndecided(verdicts(y, x))) take({x, y});
      }
    }
  }
  return gathered;
}

// Noise makes the odd suspect among many differing pixels.
bool HasManySuspects(const Case& open) {
  constexpr int kMinSuspects = 6;
  constexpr ptrdiff_t kRarity = 16;
  return open.suspects >= kMinSuspects && open.suspects * kRarity >= std::ssize(open.patch);
}

// Fewer will do on a strong edge, if little else differs around them.
bool HasLoneSuspects(const Spot& spot, int suspects) {
  constexpr int kMinSuspects = 3;
  // A word is dense. On a sparse outline, as where an arc ends, rasterisers leave more of them.
  const int rarity = spot.density > 0.11F ? 32 : 11;
  return spot.peak > kFaintStep && suspects >= kMinSuspects && suspects * rarity >= spot.differing;
}

// One rasteriser wavers only on curves and slopes, where its tiles cut them, and only slightly.
bool IsBeyondWavering(const Spot& spot) {
  constexpr float kMostly = 0.8F;
  if (spot.clear >= 3 && spot.PeaksAbove(kBlurError, 0.5F)) return true;
  if (spot.balance < kMostly) return false;
  // A lone slanted edge repeats one error, which looks like a proportion.
  const bool shaded = spot.proportion > kMostly && spot.differing >= std::max(24, spot.box.area() / 32);
  // The longer a curve, the more its wavering evens out, though never below a tenth of a pixel.
  const bool widened = spot.clear >= 5 && spot.gain > 0.11F && spot.gain * std::sqrt(spot.clear) > 0.54;
  return shaded || widened || HasAnyLine(spot);
}

// Whether the pixels that have certainly changed outnumber the patch, close around it.
bool IsAmidChange(const PixelSet& verdicts, const Patch& patch) {
  const cv::Rect around = Grown(cv::boundingRect(patch), kSpotMargin) & Bounds(verdicts);
  ptrdiff_t changed = 0;
  for (int y = around.y; y < around.br().y; ++y)
    changed += std::count(verdicts[y] + around.x, verdicts[y] + around.br().x, kChanged);
  return changed > std::ssize(patch);
}

bool IsChange(const ImagePair& pair, const PixelSet& verdicts, const Case& open, bool one_rasteriser) {
  const bool blur = std::ranges::all_of(
      open.patch, [&](cv::Point point) { return Distance(pair.expected(point), pair.actual(point)) <= kBlurError; });
  if (blur && !one_rasteriser) return false;
  if (IsAmidChange(verdicts, open.patch)) return true;
  const Spot spot = MeasureSpot(pair, verdicts, open.patch);
  return (one_rasteriser && IsBeyondWavering(spot)) || HasLoneSuspects(spot, open.suspects) || IsRepainted(spot) ||
         HasChangedLine(spot) || IsReshaped(spot) || HasNewCorner(spot);
}

void Close(const Case& judged, PixelSet& verdicts) {
  for (const cv::Point& point : judged.patch) verdicts(point) = judged.changed ? kChanged : kUnchanged;
}

}  // namespace

void JudgePatches(const ImagePair& pair, const Grain& grain, const std::vector<std::vector<int>>& undecided,
                  PixelSet& verdicts) {
  std::vector<Case> open;
  for (int y = 0; y < verdicts.rows; ++y) {
    for (const int x : undecided[y]) {
      if (!IsUndecided(verdicts(y, x))) continue;
      Case gathered = Gather({x, y}, verdicts);
      gathered.changed |= HasManySuspects(gathered);
      if (gathered.changed) {
        Close(gathered, verdicts);
      } else {
        open.push_back(std::move(gathered));
      }
    }
  }
  if (open.empty()) return;
  const bool one_rasteriser = ShareRasteriser(pair);
  ForEachInParallel(static_cast<int>(open.size()), [&](int index) {
    Case& judged = open[index];
    const bool grainy = grain.reach(judged.patch[0].y / kTileSize, judged.patch[0].x / kTileSize) > 0;
    judged.changed = IsChange(pair, verdicts, judged, one_rasteriser && !grainy);
  });
  for (const Case& judged : open) Close(judged, verdicts);
}

}  // namespace retake::diff
