#include "replay/diff/noise.h"

#include <array>
#include <bit>

#include "replay/diff/frame.h"
#include "replay/diff/grain.h"
#include "replay/diff/lettering.h"
#include "replay/diff/overlay.h"
#include "replay/diff/patches.h"
#include "replay/diff/pixel_verdict.h"
#include "replay/diff/sampling.h"

namespace retake::diff {
namespace {

// In a tile with so many changed pixels, the others that differ are a part of that change.
constexpr int kContagious = 4;

// Judges each pixel alone.
class PixelJudge {
 public:
  PixelJudge(const ImagePair& pair, const Sensitivity& sensitivity)
      : verdicts(pair.actual.size()),
        pair_(pair),
        tiles_(pair),
        grain_(MeasureGrain(pair, tiles_)),
        exact_(sensitivity.exact),
        limit_(std::max(sensitivity.color_limit, exact_ ? 0 : kRounding)) {
    ForEachInParallel(tiles_.size().height, [&](int row) {
      for (int column = 0; column < tiles_.size().width; ++column) JudgeTile(row, column);
    });
  }

  const Grain& grain() const { return grain_; }

  Verdicts verdicts;

 private:
  void JudgeTile(int row, int column) {
    const Tile& tile = tiles_(row, column);
    if (tile.peak <= limit_) return;
    const cv::Rect box = cv::Rect(column * kTileSize, row * kTileSize, kTileSize, kTileSize) & Bounds(pair_.actual);
    const int reach = grain_.reach(row, column);
    const bool certain = exact_ || grain_.altered(row, column) != 0;
    // Where grain explains the whole tile, only a clear step in something drawn on it can count.
    const bool explained = !certain && tile.photo_peak < std::min(reach, kFaintStep);
    const int limit = explained ? std::max(limit_, kClearStep) : limit_;
    if (tile.peak <= limit) return;
    const TileSet differing = FindDiffering(pair_, box, limit);
    if (certain) return MarkChanged(box, differing);
    const TileSet lettering = reach > 0 ? FindNewLettering(pair_, tiles_, box) & differing : 0;
    if (lettering != 0) MarkChanged(box, lettering);

    int changed = 0;
    for (TileSet left = differing & ~lettering; left != 0; left &= left - 1) {
      const auto [x, y] = box.tl() + PlaceInTile(std::countr_zero(left));
      const Verdict verdict = JudgePixel(x, y, reach, explained);
      verdicts.pixels(y, x) = verdict;
      if (IsUndecided(verdict)) verdicts.undecided[y].push_back(x);
      if (verdict == kChanged && reach == 0 && ++changed == kContagious) return MarkChanged(box, differing);
    }
  }

  Verdict JudgePixel(int x, int y, int reach, bool explained) const {
    if (reach > 0 && IsOnNewFrame(pair_, {x, y})) return kChanged;
    if (reach > 0 && !IsOverlay(pair_, {x, y})) {
      if (explained) return kUnchanged;
      if (pair_.expected(y, x)[3] == pair_.actual(y, x)[3]) return JudgeGrainyPixel(pair_, x, y, reach);
    }
    // A pixel beside a change is a part of it.
    if (x > 0 && verdicts.pixels(y, x - 1) == kChanged) return kChanged;
    const Verdict verdict = JudgeDrawnPixel(pair_, x, y);
    return verdict == kChanged && IsResampledPath(pair_, {x, y, 1, 1}) ? kSuspect : verdict;
  }

  void MarkChanged(const cv::Rect& box, TileSet pixels) {
    static constexpr auto kRows = [] {
      std::array<std::array<uint8_t, kTileSize>, 1 << kTileSize> rows{};
      for (size_t bits = 0; bits < rows.size(); ++bits) {
        for (int x = 0; x < kTileSize; ++x) rows[bits][x] = (bits >> x & 1) != 0 ? kChanged : kUnchanged;
      }
      return rows;
    }();
    for (int y = box.y; y < box.br().y; ++y, pixels >>= kTileSize)
      std::copy_n(kRows[pixels % kRows.size()].begin(), box.width, &verdicts.pixels(y, box.x));
  }

  const ImagePair& pair_;
  Tiles tiles_;
  Grain grain_;
  bool exact_;
  int limit_;
};

}  // namespace

PixelSet FindChanges(const ImagePair& pair, const Sensitivity& sensitivity) {
  PixelJudge judge(pair, sensitivity);
  JudgePatches(pair, judge.grain(), judge.verdicts);
  return judge.verdicts.pixels;
}

}  // namespace retake::diff
