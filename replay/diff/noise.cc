#include "replay/diff/noise.h"

#include <utility>
#include <vector>

#include "replay/diff/grain.h"
#include "replay/diff/pixel_verdict.h"
#include "replay/diff/repaint.h"
#include "replay/diff/reshape.h"

namespace retake::diff {
namespace {

// A long stroke is judged in pieces of this many pixels, so that noise on one part cannot hide a change in another.
constexpr size_t kPatchSize = 192;
// A patch has changed if at least this many of its pixels are suspect, and at least one in kSuspectRarity.
constexpr size_t kMinSuspects = 2;
constexpr size_t kSuspectRarity = 16;

bool IsUndecided(uint8_t verdict) { return verdict == kDoubtful || verdict == kSuspect; }

Verdict JudgePixel(const ImagePair& pair, int x, int y, const Grain& grain, const Sensitivity& sensitivity) {
  const int distance = Distance(pair.expected(y, x), pair.actual(y, x));
  if (distance <= sensitivity.color_limit) return kUnchanged;
  if (sensitivity.exact) return kChanged;
  if (distance <= kRounding) return kUnchanged;
  const float level = grain.level(y / kTileSize, x / kTileSize);
  const bool grainy = level > 0 && pair.expected(y, x)[3] == pair.actual(y, x)[3];
  return grainy ? JudgeGrainyPixel(pair, x, y, level) : JudgeDrawnPixel(pair, x, y);
}

// Judges each pixel of a row alone, and returns the columns of the undecided ones.
std::vector<int> JudgeRow(const ImagePair& pair, int y, const Grain& grain, const Sensitivity& sensitivity,
                          PixelSet& verdicts) {
  const Pixel* expected = pair.expected[y];
  const Pixel* actual = pair.actual[y];
  if (std::memcmp(expected, actual, verdicts.cols * sizeof(Pixel)) == 0) return {};
  std::vector<int> undecided;
  uint8_t* row = verdicts[y];
  for (int x = 0, width = verdicts.cols; x < width; ++x) {
    if (Equal(expected[x], actual[x])) continue;
    // A recoloured area is judged once a row.
    if (x > 0 && row[x - 1] == kChanged && Equal(expected[x], expected[x - 1]) && Equal(actual[x], actual[x - 1])) {
      row[x] = kChanged;
      continue;
    }
    row[x] = JudgePixel(pair, x, y, grain, sensitivity);
    if (IsUndecided(row[x])) undecided.push_back(x);
  }
  return undecided;
}

// Judges together the undecided pixels that are connected to `start`. Those beside a change are a part of it.
void JudgePatch(const ImagePair& pair, cv::Point start, PixelSet& verdicts) {
  Patch patch;
  size_t suspects = 0;
  const auto take = [&](cv::Point point) {
    suspects += static_cast<size_t>(std::exchange(verdicts(point), kUnchanged) == kSuspect);
    patch.push_back(point);
  };
  take(start);
  bool touches_change = false;
  for (size_t next = 0; next < patch.size() && patch.size() < kPatchSize; ++next) {
    const cv::Rect around = Grown({patch[next], cv::Size(1, 1)}, 1) & Bounds(verdicts);
    for (int y = around.y; y < around.br().y; ++y) {
      for (int x = around.x; x < around.br().x; ++x) {
        touches_change |= verdicts(y, x) == kChanged;
        if (IsUndecided(verdicts(y, x))) take({x, y});
      }
    }
  }
  const bool too_many_suspects = suspects >= kMinSuspects && suspects * kSuspectRarity >= patch.size();
  if (!touches_change && !too_many_suspects && !IsRepainted(pair, patch) && !IsReshaped(pair, patch)) return;
  for (const cv::Point& point : patch) verdicts(point) = kChanged;
}

void MarkTile(const ImagePair& pair, const cv::Rect& tile, int limit, PixelSet& verdicts) {
  for (int y = tile.y; y < tile.br().y; ++y) {
    for (int x = tile.x; x < tile.br().x; ++x) {
      if (Distance(pair.expected(y, x), pair.actual(y, x)) > limit) verdicts(y, x) = kChanged;
    }
  }
}

}  // namespace

PixelSet FindChanges(const ImagePair& pair, const Sensitivity& sensitivity) {
  PixelSet verdicts = PixelSet::zeros(pair.actual.size());
  const Grain grain = sensitivity.exact ? Grain() : MeasureGrain(pair);
  std::vector<std::vector<int>> undecided(verdicts.rows);
  ForEachInParallel(verdicts.rows, [&](int y) { undecided[y] = JudgeRow(pair, y, grain, sensitivity, verdicts); });
  for (const cv::Rect& tile : grain.altered)
    MarkTile(pair, tile, std::max(kRounding, sensitivity.color_limit), verdicts);
  for (int y = 0; y < verdicts.rows; ++y) {
    for (const int x : undecided[y]) {
      if (IsUndecided(verdicts(y, x))) JudgePatch(pair, {x, y}, verdicts);
    }
  }
  return verdicts;
}

}  // namespace retake::diff
