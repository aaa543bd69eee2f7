#include "compare/noise/pixel_rules.h"

#include <absl/container/inlined_vector.h>

#include "compare/noise/contrast.h"
#include "compare/norms.h"

namespace retake::compare {
namespace {

constexpr int kTileSize = 8;

// Rule "fill". Only a blur or a dithered gradient errs by a few levels, and neither is flat.
bool IsNewFill(const ImagePair& pair, cv::Point point) {
  constexpr int kFlatRadius = 3;
  const cv::Vec4i step = cv::Vec4i(pair.actual(point)) - cv::Vec4i(pair.expected(point));
  const int brightness = std::abs(5 * step[0] + 9 * step[1] + 2 * step[2]) / 16;
  const auto is_flat = [&](const Image& image) {
    return Contrast(image, point, 1) == 0 && Contrast(image, point, kFlatRadius) == 0;
  };
  return brightness > kRounding && is_flat(pair.expected) && is_flat(pair.actual);
}

// Where two translucent lines meet, one rasteriser paints the joint twice and another once.
bool IsJoint(const ImagePair& pair, cv::Point point) {
  constexpr int kJointPixels = 4;
  const auto differs = [&](cv::Point near) { return DistanceAt(pair, near) > kRounding; };
  return CountPixels(pair, Grown({point, cv::Size(1, 1)}, 2), differs) <= kJointPixels &&
         static_cast<float>(3 * DistanceAt(pair, point)) <= SharedContrast(pair, point, 2);
}

// Rule "no-edge". A rasteriser only mixes the colours on the two sides of an edge in other shares.
Verdict JudgePixel(const ImagePair& pair, cv::Point point) {
  // Rasterisers disagree on up to half of a pixel's coverage. Something that moved by a pixel changes nearly all of it.
  constexpr float kCoverageError = 0.58F;
  // The share of a contrast two pixels away that a pixel may take on. In a dense icon, no nearer pixel has the full
  // ink.
  constexpr float kSpill = 0.45F;
  const auto excess = static_cast<float>(DistanceAt(pair, point) - kBlurError);
  if (excess <= 0) return IsNewFill(pair, point) ? kFill : kPlausible;
  const float contrast = SharedContrast(pair, point);
  if (excess <= contrast) return excess <= kCoverageError * contrast ? kPlausible : kSuspect;
  if (IsJoint(pair, point)) return kUnchanged;
  return excess <= kSpill * SharedContrast(pair, point, 2) ? kSuspect : kNoEdge;
}

// Rule "adjoining". What differs beside a change, or in a tile with several changes, is a part of that change.
void JudgeTile(const ImagePair& pair, const cv::Rect& tile, Verdicts& verdicts) {
  constexpr int kSeveral = 4;
  const auto follows_change = [&](cv::Point point) { return IsChanged(*(&verdicts(point) - 1)); };
  absl::InlinedVector<cv::Point, size_t{kTileSize} * kTileSize> differing;
  int changed = 0;
  for (int y = tile.y; y < tile.br().y; ++y) {
    const uint8_t* row = verdicts[y];
    if (uint64_t any = 0; std::memcpy(&any, row + tile.x, kTileSize), any == 0) continue;
    changed += static_cast<int>(row[tile.x] != kUnchanged && follows_change({tile.x, y}));
    for (int x = tile.x; x < tile.br().x; ++x) {
      if (row[x] != kUnchanged) differing.emplace_back(x, y);
    }
  }
  for (auto point = differing.begin(); point != differing.end() && changed < kSeveral; ++point) {
    const Verdict own = JudgePixel(pair, *point);
    verdicts(*point) = own != kPlausible && !IsChanged(own) && follows_change(*point) ? kAdjoining : own;
    changed += static_cast<int>(IsChanged(verdicts(*point)));
  }
  if (changed < kSeveral) return;
  for (const cv::Point& point : differing) verdicts(point) = std::max<uint8_t>(verdicts(point), kAdjoining);
}

}  // namespace

Verdicts MarkDiffering(const ImagePair& pair, int limit, Verdict verdict) {
  const cv::Size size = pair.actual.size();
  // The right margin lets the last tile be read whole.
  Verdicts verdicts = Verdicts(size.height + 2, size.width + 1 + kTileSize, kUnchanged)({{1, 1}, size});
  ForEachInParallel(size.height, [&](int y) {
    if (std::memcmp(pair.expected[y], pair.actual[y], size.width * sizeof(Pixel)) == 0) return;
    const std::span row(verdicts[y], size.width);
    MarkBeyond(limit, pair.expected[y], pair.actual[y], row);
    std::ranges::transform(row, row.begin(), [verdict](uint8_t mark) { return mark & verdict; });
  });
  return verdicts;
}

Verdicts JudgePixels(const ImagePair& pair, int limit) {
  Verdicts verdicts = MarkDiffering(pair, limit, kPlausible);
  ForEachInParallel((verdicts.rows + kTileSize - 1) / kTileSize, [&](int row) {
    for (int x = 0; x < verdicts.cols; x += kTileSize)
      JudgeTile(pair, cv::Rect(x, row * kTileSize, kTileSize, kTileSize) & Bounds(verdicts), verdicts);
  });
  return verdicts;
}

}  // namespace retake::compare
