#include "replay/diff/push.h"

#include "replay/diff/noise.h"

namespace retake::diff {
namespace {

// Whether a test holds for all of a region's changed pixels, but for one in so many. A large region is sampled.
template <typename Test>
bool HoldsForMost(const PixelSet& changes, const Region& region, int rarity, Test test) {
  constexpr int kSampleSize = 2'000;
  const int stride = region.pixels / kSampleSize + 1;
  int tried = 0;
  int failed = 0;
  for (int y = region.box.y; y < region.box.br().y; ++y) {
    for (int x = region.box.x + y % stride; x < region.box.br().x; x += stride) {
      if (changes(y, x) == 0) continue;
      ++tried;
      failed += static_cast<int>(!test(cv::Point(x, y)));
    }
  }
  return failed * rarity < tried;
}

// Whether a colour lies among those of a pixel and the ones above and below it.
bool IsInColumn(const Pixel& color, const Image& image, cv::Point point) {
  const auto at = [&](int dy) { return LoadOne(&Nearest(image, point.x, point.y + dy)); };
  const Quad own = LoadOne(&color);
  const Quad nearest = Max(Min(at(-1), Min(at(0), at(1))), Min(own, Max(at(-1), Max(at(0), at(1)))));
  return LargestChannels(Gap(own, nearest))[0] <= kRounding;
}

}  // namespace

bool SlippedByRow(const PushedBand& band, const Region& region, const ImagePair& whole) {
  return HoldsForMost(band.changes, region, 16, [&](cv::Point point) {
    const cv::Point to(point.x, band.top + point.y);
    const cv::Point from(to.x, to.y - band.push);
    return IsInColumn(whole.actual(to), whole.expected, from) && IsInColumn(whole.expected(from), whole.actual, to);
  });
}

bool StoodStill(const PushedBand& band, const Region& region, const PixelSet& unaligned) {
  const auto is_still = [&](cv::Point point) {
    point.y += band.top;
    return Bounds(unaligned).contains(point) && unaligned(point) == 0;
  };
  // Bare ground is still wherever it lies, so what was removed must be still in its old place.
  const cv::Point back(0, -band.push);
  if (region.kind == v1::REGION_KIND_REMOVED)
    return HoldsForMost(band.changes, region, 6, [&](cv::Point point) { return is_still(point + back); });
  // A still thing differs twice: where it is, and where the push would have taken it.
  const auto differs = [&](cv::Point point) {
    return !Bounds(band.changes).contains(point) || band.changes(point) != 0;
  };
  return HoldsForMost(band.changes, region, 6, [&](cv::Point point) {
    return is_still(point) || (is_still(point + back) && differs(point + back));
  });
}

}  // namespace retake::diff
