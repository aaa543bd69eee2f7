#include "replay/diff/noise.h"

#include <vector>

#include "replay/diff/grain.h"
#include "replay/diff/patches.h"
#include "replay/diff/pixel_verdict.h"

namespace retake::diff {
namespace {

// Judges each pixel alone.
class PixelJudge {
 public:
  PixelJudge(const ImagePair& pair, const Sensitivity& sensitivity)
      : pair_(pair),
        tiles_(pair),
        grain_(MeasureGrain(pair, tiles_)),
        exact_(sensitivity.exact),
        limit_(std::max(sensitivity.color_limit, exact_ ? 0 : kRounding)) {}

  const Grain& grain() const { return grain_; }

  // Returns the columns of the undecided pixels.
  std::vector<int> JudgeRow(int y, uint8_t* verdicts) const {
    std::vector<int> undecided;
    const Pixel* expected = pair_.expected[y];
    const Pixel* actual = pair_.actual[y];
    for (int row = y / kTileSize, column = 0; column < tiles_.size().width; ++column) {
      const Tile& tile = tiles_(row, column);
      if (tile.peak <= limit_) continue;
      const bool strict = exact_ || grain_.altered(row, column) != 0;
      const int reach = strict ? 0 : grain_.reach(row, column);
      if (tile.photo_peak < std::min(reach, kFaintStep)) continue;
      const int end = std::min((column + 1) * kTileSize, pair_.actual.cols);
      for (int x = column * kTileSize; x < end; ++x) {
        // A pixel beside a change is a part of it.
        const bool certain = strict || (x > 0 && verdicts[x - 1] == kChanged);
        if (certain && reach == 0 && tile.least > limit_) {
          std::fill(verdicts + x, verdicts + end, kChanged);
          break;
        }
        if (Equal(expected[x], actual[x]) || Distance(expected[x], actual[x]) <= limit_) continue;
        if (reach > 0 && expected[x][3] == actual[x][3]) {
          verdicts[x] = JudgeGrainyPixel(pair_, x, y, reach);
        } else {
          verdicts[x] = certain ? kChanged : JudgeDrawnPixel(pair_, x, y);
        }
        if (IsUndecided(verdicts[x])) undecided.push_back(x);
      }
    }
    return undecided;
  }

 private:
  const ImagePair& pair_;
  Tiles tiles_;
  Grain grain_;
  bool exact_;
  int limit_;
};

}  // namespace

PixelSet FindChanges(const ImagePair& pair, const Sensitivity& sensitivity) {
  PixelSet verdicts = PixelSet::zeros(pair.actual.size());
  const PixelJudge judge(pair, sensitivity);
  std::vector<std::vector<int>> undecided(verdicts.rows);
  ForEachInParallel(verdicts.rows, [&](int y) { undecided[y] = judge.JudgeRow(y, verdicts[y]); });
  JudgePatches(pair, judge.grain(), undecided, verdicts);
  return verdicts;
}

}  // namespace retake::diff
