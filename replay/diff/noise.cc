#include "replay/diff/noise.h"

#include <vector>

#include "replay/diff/grain.h"
#include "replay/diff/patches.h"
#include "replay/diff/pixel_verdict.h"

namespace retake::diff {
namespace {

// In a tile with so many changed pixels, the others that differ are a part of that change.
constexpr int kContagious = 4;

// Judges each pixel alone.
class PixelJudge {
 public:
  PixelJudge(const ImagePair& pair, const Sensitivity& sensitivity)
      : verdicts(PixelSet::zeros(pair.actual.size())),
        undecided(verdicts.rows),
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

  PixelSet verdicts;
  // For each row, the columns of its undecided pixels.
  std::vector<std::vector<int>> undecided;

 private:
  void JudgeTile(int row, int column) {
    const Tile& tile = tiles_(row, column);
    if (tile.peak <= limit_) return;
    const cv::Rect box = cv::Rect(column * kTileSize, row * kTileSize, kTileSize, kTileSize) & Bounds(verdicts);
    const int reach = grain_.reach(row, column);
    if (exact_ || grain_.altered(row, column) != 0) return MarkDiffering(tile, box);
    if (tile.photo_peak < std::min(reach, kFaintStep)) return;

    int changed = 0;
    for (int y = box.y; y < box.br().y; ++y) {
      for (int x = box.x; x < box.br().x; ++x) {
        const Verdict verdict = JudgePixel(x, y, reach);
        verdicts(y, x) = verdict;
        if (IsUndecided(verdict)) undecided[y].push_back(x);
        if (verdict == kChanged && reach == 0 && ++changed == kContagious) return MarkDiffering(tile, box);
      }
    }
  }

  Verdict JudgePixel(int x, int y, int reach) const {
    const Pixel& expected = pair_.expected(y, x);
    const Pixel& actual = pair_.actual(y, x);
    if (!Differs(expected, actual)) return kUnchanged;
    if (reach > 0 && expected[3] == actual[3]) return JudgeGrainyPixel(pair_, x, y, reach);
    // A pixel beside a change is a part of it.
    return x > 0 && verdicts(y, x - 1) == kChanged ? kChanged : JudgeDrawnPixel(pair_, x, y);
  }

  bool Differs(const Pixel& expected, const Pixel& actual) const {
    return !Equal(expected, actual) && Distance(expected, actual) > limit_;
  }

  void MarkDiffering(const Tile& tile, const cv::Rect& box) {
    const bool all = tile.least > limit_;
    for (int y = box.y; y < box.br().y; ++y) {
      const Pixel* expected = pair_.expected[y];
      const Pixel* actual = pair_.actual[y];
      uint8_t* row = verdicts[y];
      for (int x = box.x; x < box.br().x; ++x) row[x] = all || Differs(expected[x], actual[x]) ? kChanged : kUnchanged;
    }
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
  JudgePatches(pair, judge.grain(), judge.undecided, judge.verdicts);
  return judge.verdicts;
}

}  // namespace retake::diff
