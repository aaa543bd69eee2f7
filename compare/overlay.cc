#include "compare/overlay.h"

#include <ranges>

#include "compare/contrast.h"
#include "compare/noise.h"

namespace retake::compare {
namespace {

// How far the ground may be from the middle of a glyph's stroke.
constexpr int kStrokeReach = 3;
constexpr int kWideGround = 4;
// The even parts of a photograph have runs too, but no such edge beside them.
constexpr float kInkContrast = 48;

// Whether so wide a strip of flat ground in another colour lies a little way off, just the same in both images.
bool MeetsGround(const ImagePair& pair, cv::Point point, cv::Point way, int width) {
  for (int distance = 1; distance <= kStrokeReach; ++distance) {
    const cv::Point ground = point + distance * way;
    const auto is_flat = [&](int depth) { return AreTwins(pair, ground, ground + depth * way); };
    if (!Equal(pair.expected(ground), pair.actual(ground)) || !std::ranges::all_of(std::views::iota(1, width), is_flat))
      continue;
    const Pixel& color = pair.actual(ground);
    return std::min(Distance(pair.expected(point), color), Distance(pair.actual(point), color)) > kFaintStep;
  }
  return false;
}

bool IsInStroke(const ImagePair& pair, cv::Point point, cv::Point along) {
  const cv::Point side(along.y, along.x);
  const bool runs = Runs(pair, point, along);
  // A pixel that does not run may be the photograph's own, between two strokes. Those are narrower than ground.
  const int width = runs ? 2 : kWideGround;
  if (MeetsGround(pair, point, side, width) && MeetsGround(pair, point, -side, width)) return true;
  if (!runs) return false;
  // Compression smears a straight edge into runs too, but those lie side by side, each in its own colour.
  const bool thick = AreTwins(pair, point, point + side) || AreTwins(pair, point, point - side);
  const bool alone = !Runs(pair, point + side, along) && !Runs(pair, point - side, along);
  return (thick || alone) && Runs(pair, point, 2 * along) && SharedContrast(pair, point.x, point.y, 2) > kInkContrast;
}

}  // namespace

bool IsOverlay(const ImagePair& pair, cv::Point point) {
  return Grown(Bounds(pair.actual), -kStrokeReach - kWideGround).contains(point) &&
         Distance(pair.expected(point), pair.actual(point)) > kClearStep &&
         (IsInStroke(pair, point, {1, 0}) || IsInStroke(pair, point, {0, 1}));
}

}  // namespace retake::compare
