#include "replay/diff/push.h"

namespace retake::diff {
namespace {

// How far a colour lies outside those of a pixel and the ones above and below it.
int DistanceFromColumn(const Pixel& color, const Image& image, cv::Point point) {
  const auto at = [&](int dy) { return LoadOne(&Nearest(image, point.x, point.y + dy)); };
  const Quad own = LoadOne(&color);
  const Quad nearest = Max(Min(at(-1), Min(at(0), at(1))), Min(own, Max(at(-1), Max(at(0), at(1)))));
  return LargestChannels(Gap(own, nearest))[0];
}

}  // namespace

bool SlippedByRow(const PushedBand& band, const Region& region, const ImagePair& whole) {
  // The slip must account for all but this part of the difference.
  constexpr int kRest = 8;
  int explained = 0;
  SampleChanges(band.changes, region, [&](cv::Point point) {
    const cv::Point to(point.x, band.top + point.y);
    const cv::Point from(to.x, to.y - band.push);
    const int left = std::max(DistanceFromColumn(whole.actual(to), whole.expected, from),
                              DistanceFromColumn(whole.expected(from), whole.actual, to));
    explained += Distance(whole.expected(from), whole.actual(to)) - kRest * left;
  });
  return explained > 0;
}

bool StoodStill(const PushedBand& band, const Region& region, const PixelSet& unaligned) {
  // One edge of a thing that grew by these few rows is still too.
  constexpr int kFewRows = 4;
  if (region.box.height <= std::abs(band.push) && std::abs(band.push) <= kFewRows) return false;
  const auto is_still = [&](cv::Point point) {
    point.y += band.top;
    return Bounds(unaligned).contains(point) && unaligned(point) == 0;
  };
  // A still thing differs twice: where it is, and where the push would have taken it. What each row repeats does not.
  const auto differs = [&](cv::Point point, bool if_outside) {
    return Bounds(band.changes).contains(point) ? band.changes(point) != 0 : if_outside;
  };
  const auto is_explained = [&](cv::Point point) {
    const cv::Point push(0, band.push);
    const bool here = is_still(point);
    const bool there = is_still(point - push);
    // Bare ground is still wherever it lies, and so cannot speak alone.
    return (here && differs(point + push, there || region.kind != v1::REGION_KIND_REMOVED)) ||
           (there && differs(point - push, here || (band.push < 0 && region.kind != v1::REGION_KIND_ADDED)));
  };
  constexpr int kRarity = 3;
  int votes = 0;
  SampleChanges(band.changes, region, [&](cv::Point point) { votes += is_explained(point) ? 1 : -kRarity; });
  return votes > 0;
}

}  // namespace retake::diff
