#include "replay/diff/push.h"

#include "replay/diff/alignment.h"
#include "replay/diff/stripes.h"

namespace retake::diff {
namespace {

// For each row of the band in the actual image, its row in the expected one.
std::vector<int> SourcesOf(const BandBoxes& band) {
  std::vector<int> sources;
  auto slip = band.slips.begin();
  for (int y = band.to.y, source = band.from.y; y < band.to.br().y; ++y, ++source) {
    for (; slip != band.slips.end() && slip->y == y; ++slip) source -= slip->rows;
    sources.push_back(std::min(source, band.from.br().y - 1));
  }
  return sources;
}

// These rows of an image. Like a part of it, the result can be widened to the rows above.
Image Gathered(const Image& image, const std::vector<int>& rows) {
  const int above = std::min(rows[0], kMaxStripeHeight);
  Image gathered(above + static_cast<int>(rows.size()), image.cols);
  for (int y = 0; y < gathered.rows; ++y)
    image.row(y < above ? rows[0] - above + y : rows[y - above]).copyTo(gathered.row(y));
  return gathered.rowRange(above, gathered.rows);
}

// How far a colour lies outside those of a pixel and the ones above and below it.
int DistanceFromColumn(const Pixel& color, const Image& image, cv::Point point) {
  const auto at = [&](int dy) { return LoadOne(&Nearest(image, point.x, point.y + dy)); };
  return LargestChannels(GapToSpan(LoadOne(&color), at(-1), at(0), at(1)))[0];
}

}  // namespace

PushedBand::PushedBand(const ImagePair& whole, const BandBoxes& band, const Sensitivity& sensitivity)
    : whole_(whole), top_(band.to.y), sources_(SourcesOf(band)) {
  const cv::Range columns(0, std::min(whole.expected.cols, whole.actual.cols));
  const Image expected = whole.expected.colRange(columns);
  pair_ = {band.slips.empty() ? Image(expected.rowRange(band.from.y, band.from.br().y)) : Gathered(expected, sources_),
           whole.actual(cv::Range(top_, band.to.br().y), columns)};
  for (const auto& [y, rows] : band.slips) {
    if (rows > 0) pair_.actual.row(y - top_).copyTo(pair_.expected.row(y - top_));
  }
  changes_ = FindChanges(pair_, sensitivity);
  if (!sensitivity.exact && cv::countNonZero(changes_) > 0) ForgetSwappedStripes(pair_, changes_);
}

bool PushedBand::SlippedByRow(const Region& region) const {
  // The slip must account for all but this part of the difference.
  constexpr int kRest = 8;
  if (!IsRounding(1, PushAt(0))) return false;
  int explained = 0;
  SampleChanges(changes_, region, [&](cv::Point point) {
    const cv::Point to(point.x, top_ + point.y);
    const cv::Point from(point.x, sources_[point.y]);
    const int left = std::max(DistanceFromColumn(whole_.actual(to), whole_.expected, from),
                              DistanceFromColumn(whole_.expected(from), whole_.actual, to));
    explained += Distance(whole_.expected(from), whole_.actual(to)) - kRest * left;
  });
  return explained > 0;
}

Region PushedBand::Placed(Region region) const {
  region.expected_box.y += top_ - PushAt(std::clamp(region.expected_box.y, 0, changes_.rows - 1));
  region.box.y += top_;
  if (region.kind == v1::REGION_KIND_MOVED) region.shift = region.box.tl() - region.expected_box.tl();
  return region;
}

}  // namespace retake::diff
