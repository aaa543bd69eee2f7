#include "compare/noise.h"

#include <bit>

#include "compare/contrast.h"
#include "compare/frame.h"
#include "compare/grain.h"
#include "compare/lettering.h"
#include "compare/overlay.h"
#include "compare/patches.h"
#include "compare/pixel_verdict.h"
#include "compare/rasteriser.h"
#include "compare/sampling.h"

namespace retake::compare {
namespace {

// In a tile with so many changed pixels, the others that differ are a part of that change.
constexpr int kContagious = 4;

// Judges each pixel alone.
class PixelJudge {
 public:
  PixelJudge(const ImagePair& pair, const Sensitivity& sensitivity, bool one_rasteriser)
      : verdicts(BlankVerdicts(pair.actual.size())),
        pair_(pair),
        tiles_(pair),
        grain_(MeasureGrain(pair, tiles_)),
        exact_(sensitivity.exact),
        one_rasteriser_(one_rasteriser),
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
    if (tile.peak <= limit || (!certain && IsBlurredGradient(tile, box))) return;
    const TileSet differing = FindDiffering(pair_, box, limit);
    if (certain) return Mark(box, differing, kChanged);
    int changed = reach == 0 ? CountChangesEntering(box, differing) : 0;
    if (changed >= kContagious) return Mark(box, differing, kChanged);
    const TileSet settled = differing & (reach > 0 ? FindNewLettering(pair_, tiles_, box) : FindCovered(pair_, box));
    Mark(box, settled, reach > 0 ? kChanged : kDoubtful);

    for (TileSet left = differing & ~settled; left != 0; left &= left - 1) {
      const auto [x, y] = box.tl() + PlaceInTile(std::countr_zero(left));
      const Verdict verdict = JudgePixel(x, y, reach, explained, changed > 0);
      verdicts(y, x) = verdict;
      if (verdict == kChanged && reach == 0 && ++changed == kContagious) return Mark(box, differing, kChanged);
    }
  }

  // No later test would object to such a tile, and a page can be full of them.
  bool IsBlurredGradient(const Tile& tile, const cv::Rect& box) const {
    const auto is_shaded = [&](const Image& image) {
      const int contrast = Contrast(image, Grown(box, 1));
      return contrast > 0 && contrast <= kClearStep + kRounding;
    };
    return !one_rasteriser_ && tile.peak <= kBlurError && tile.least > 0 && is_shaded(pair_.expected) &&
           is_shaded(pair_.actual);
  }

  // The rows in which a change to the left of a tile goes on into it.
  int CountChangesEntering(const cv::Rect& box, TileSet differing) const {
    int rows = 0;
    for (int y = box.y; y < box.br().y; ++y, differing >>= kTileSize)
      rows += static_cast<int>(differing & 1) & static_cast<int>(*(&verdicts(y, box.x) - 1) == kChanged);
    return rows;
  }

  Verdict JudgePixel(int x, int y, int reach, bool explained, bool near_change) const {
    if (reach > 0 && IsOnNewFrame(pair_, {x, y})) return kChanged;
    if (reach > 0 && !IsOverlay(pair_, {x, y})) {
      if (explained) return kUnchanged;
      if (pair_.expected(y, x)[3] == pair_.actual(y, x)[3]) return JudgeGrainyPixel(pair_, x, y, reach);
    }
    // A pixel beside a change is a part of it.
    if (x > 0 && verdicts(y, x - 1) == kChanged) return kChanged;
    const Verdict verdict = JudgeDrawnPixel(pair_, x, y);
    return verdict == kChanged && !near_change && IsResampledPath(pair_, {x, y, 1, 1}) ? kSuspect : verdict;
  }

  // The rest of the box becomes kUnchanged.
  void Mark(const cv::Rect& box, TileSet pixels, Verdict verdict) {
    using Row [[gnu::vector_size(kTileSize)]] = uint8_t;
    static constexpr Row kBits = {1, 2, 4, 8, 16, 32, 64, 128};
    for (int y = box.y; y < box.br().y; ++y, pixels >>= kTileSize) {
      const Row row = std::bit_cast<Row>((kBits & static_cast<uint8_t>(pixels)) != 0) & uint8_t{verdict};
      // Past the last column, zeros go into the margin.
      std::memcpy(&verdicts(y, box.x), &row, sizeof row);
    }
  }

  const ImagePair& pair_;
  Tiles tiles_;
  Grain grain_;
  bool exact_;
  bool one_rasteriser_;
  int limit_;
};

}  // namespace

PixelSet FindChanges(const ImagePair& pair, const Sensitivity& sensitivity) {
  const bool one_rasteriser = !sensitivity.exact && ShareRasteriser(pair);
  PixelJudge judge(pair, sensitivity, one_rasteriser);
  JudgePatches(pair, judge.grain(), one_rasteriser, judge.verdicts);
  return judge.verdicts;
}

}  // namespace retake::compare
