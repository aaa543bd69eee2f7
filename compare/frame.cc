#include "compare/frame.h"

#include <ranges>

#include "compare/contrast.h"
#include "compare/noise.h"
#include "compare/shadow.h"

namespace retake::compare {
namespace {

// How far a border must keep exactly one colour, each way.
constexpr int kHalfRun = 8;

// How much a row of pixels varies along the run, in the image in which it varies less.
int VariationAlong(const ImagePair& pair, cv::Point middle, cv::Point along) {
  const cv::Rect row(middle - kHalfRun * along, middle + kHalfRun * along + cv::Point(1, 1));
  return std::min(Contrast(pair.expected, row), Contrast(pair.actual, row));
}

bool RunsOnNewFrame(const ImagePair& pair, cv::Point point, cv::Point along) {
  const auto runs = [&](int distance) { return AreTwins(pair, point, point + distance * along); };
  if (!std::ranges::all_of(std::views::iota(-kHalfRun, kHalfRun + 1), runs)) return false;
  const cv::Point side(along.y, along.x);
  const auto variation = [&](int distance) {
    return std::max(VariationAlong(pair, point + distance * side, along),
                    VariationAlong(pair, point - distance * side, along));
  };
  // The even parts of a photograph have runs too, but they lie side by side.
  if (const int beside = variation(1); beside > kClearStep) {
    // Had the photograph more than a sliver of this row, the row would vary with it.
    const float sliver = 2 * SharedContrast(pair, point.x, point.y, 1) / static_cast<float>(beside);
    if (static_cast<float>(Distance(pair.expected(point), pair.actual(point)) - kClearStep) > sliver) return true;
  } else if (variation(2) <= kClearStep) {
    return false;
  }
  return CrossesNewShadow(pair, point, side, /*one_rasteriser=*/false);
}

}  // namespace

bool IsOnNewFrame(const ImagePair& pair, cv::Point point) {
  return Grown(Bounds(pair.actual), -kHalfRun).contains(point) &&
         (RunsOnNewFrame(pair, point, {1, 0}) || RunsOnNewFrame(pair, point, {0, 1}));
}

}  // namespace retake::compare
