#include "compare/rows/push.h"

#include <array>
#include <span>

#include <opencv2/imgproc.hpp>

#include "compare/norms.h"
#include "compare/rows/alignment.h"
#include "compare/rows/grounds.h"

namespace retake::compare {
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

// What lies above a box, below it, and on its two sides, within `area`.
std::array<cv::Rect, 4> PartsAround(const cv::Rect& box, const cv::Rect& area) {
  if (box.empty()) return {area};
  const cv::Point end = box.br();
  return {{{area.tl(), cv::Point(area.br().x, box.y)},
           {cv::Point(area.x, end.y), area.br()},
           {cv::Point(area.x, box.y), cv::Point(box.x, end.y)},
           {cv::Point(end.x, box.y), cv::Point(area.br().x, end.y)}}};
}

}  // namespace

PushedBand::PushedBand(const ImagePair& whole, const BandBoxes& band, const Sensitivity& sensitivity)
    : whole_(whole), top_(band.to.y), sources_(SourcesOf(band)) {
  const cv::Range columns(0, std::min(whole.expected.cols, whole.actual.cols));
  const Image expected = whole.expected.colRange(columns);
  pair_ = {band.slips.empty() ? Image(expected.rowRange(band.from.y, band.from.br().y)) : Gathered(expected, sources_),
           whole.actual(cv::Range(top_, band.to.br().y), columns)};
  changes_ = PixelSet::zeros(pair_.actual.size());
  // A pixel is judged by its neighbours.
  Judge(Grown(band.to - cv::Point(0, top_), kLineHeight) & Bounds(changes_), sensitivity);
}

void PushedBand::Judge(const cv::Rect& area, const Sensitivity& sensitivity) {
  NewGround ground;
  if (!sensitivity.exact) ground = FindNewGround({pair_.expected(area), pair_.actual(area)}, PushAt(0));
  ground.box += area.tl();
  const int limit = std::max(sensitivity.color_limit, ground.step + kRounding);
  const auto judge = [&](const cv::Rect& part, const Sensitivity& within) {
    if (!part.empty()) FindChanges({pair_.expected(part), pair_.actual(part)}, within).copyTo(changes_(part));
  };
  judge(ground.box, {.color_limit = limit});
  for (const cv::Rect& part : PartsAround(ground.box, area)) judge(part, sensitivity);
  if (!sensitivity.exact && IsRounding(1, PushAt(0))) ForgetSlips(limit);
}

void PushedBand::ForgetSlips(int limit) {
  const cv::Rect changed = cv::boundingRect(changes_);
  if (changed.empty()) return;
  const cv::Rect box = Grown(changed, 2) & Bounds(changes_);
  const auto differing = [&](auto source_of) {
    PixelSet pixels = PixelSet::zeros(box.size());
    ForEachInParallel(box.height, [&](int row) {
      const int y = box.y + row;
      if (CountIn(changes_, {box.x, y - 1, box.width, 3}) > 0)
        MarkBeyond(limit, source_of(y) + box.x, pair_.actual[y] + box.x, std::span(pixels[row], box.width));
    });
    return pixels;
  };
  PixelSet slipped = PixelSet::zeros(box.size());
  for (const int slip : {-1, 0, 1}) {
    PixelSet near = differing([&](int y) { return &Nearest(whole_.expected, 0, sources_[0] + y + slip); });
    // Each thing slips as a whole, so all must be alike around a pixel.
    cv::dilate(near, near, cv::Mat::ones(3, 5, CV_8U));
    slipped |= ~near;
  }
  changes_(box).setTo(0, slipped & differing([&](int y) { return pair_.expected[y]; }));
}

Region PushedBand::Placed(Region region) const {
  region.expected_box.y += top_ - PushAt(std::clamp(region.expected_box.y, 0, changes_.rows - 1));
  region.box.y += top_;
  if (region.kind == v1::REGION_KIND_MOVED) region.shift = region.box.tl() - region.expected_box.tl();
  return region;
}

}  // namespace retake::compare
