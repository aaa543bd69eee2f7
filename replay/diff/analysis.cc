#include "replay/diff/analysis.h"

#include <tuple>

#include <opencv2/imgproc.hpp>

#include "replay/diff/alignment.h"

namespace retake::diff {
namespace {

// Describes the part of two images that holds their changes, a band at a time.
class BandReader {
 public:
  // `unaligned` holds the changes before alignment. The regions and the marks go into `analysis`.
  BandReader(const ImagePair& whole, const PixelSet& unaligned, const Sensitivity& sensitivity, Analysis& analysis)
      : whole_(whole), unaligned_(unaligned), sensitivity_(sensitivity), analysis_(analysis) {}

  void Read(const cv::Rect& expected_area, const cv::Rect& actual_area) {
    const std::vector<Band> bands = AlignRows(whole_.expected(expected_area), whole_.actual(actual_area));
    const auto rows_of = [](const cv::Rect& area, cv::Range rows) {
      return cv::Rect(area.x, area.y + rows.start, area.width, rows.size());
    };
    // How far the rows that were reported as added or removed have pushed what follows.
    int explained = 0;
    for (const Band& band : bands) {
      const cv::Rect from = rows_of(expected_area, band.expected);
      const cv::Rect to = rows_of(actual_area, band.actual);
      if (band.is_shared()) {
        if (band.offset() != explained && band.offset() != 0) AddMove(from, to);
        ReadShared(from, to);
        continue;
      }
      const bool last = &band == &bands.back();
      const bool resized = whole_.expected.rows != whole_.actual.rows;
      // What was pushed off the bottom of a viewport, or pulled into it, is no change of its own.
      if (last && !resized && bands.size() > 2 && explained != 0) continue;
      const bool blank = to.empty() ? IsBlank(whole_.expected, from) : IsBlank(whole_.actual, to);
      if (blank && !(last && resized)) continue;
      analysis_.regions.push_back(
          {to.empty() ? v1::REGION_KIND_REMOVED : v1::REGION_KIND_ADDED, to, from, from.area() + to.area()});
      if (!to.empty()) analysis_.marks(to) = 255;
      explained += to.height - from.height;
    }
  }

 private:
  // Whether the rows only lengthen the row above them or the one below.
  static bool IsBlank(const Image& image, const cv::Rect& box) {
    const auto repeats = [&](int model) {
      if (model < 0 || model >= image.rows) return false;
      const Image columns = image.colRange(box.x, box.br().x);
      for (int y = box.y; y < box.br().y; ++y) {
        if (cv::norm(columns.row(y), columns.row(model), cv::NORM_INF) > 2 * kRounding) return false;
      }
      return true;
    };
    return repeats(box.y - 1) || repeats(box.br().y);
  }

  int CountUnaligned(const cv::Rect& box) const {
    const cv::Rect shared = box & Bounds(unaligned_);
    return box.area() - shared.area() + (shared.empty() ? 0 : cv::countNonZero(unaligned_(shared)));
  }

  void AddMove(const cv::Rect& from, const cv::Rect& to) {
    const int pixels = CountUnaligned(to);
    if (pixels == 0) return;
    analysis_.regions.push_back({v1::REGION_KIND_MOVED, to, from, pixels, to.tl() - from.tl()});
  }

  void ReadShared(const cv::Rect& from, const cv::Rect& to) {
    // Whole rows, since a pixel is judged by its neighbours. In place, so are the rows above and below.
    const bool in_place = from == to;
    const cv::Rect frame = in_place ? Bounds(unaligned_) : cv::Rect(0, to.y, unaligned_.cols, to.height);
    const ImagePair pair{whole_.expected(frame + (from.tl() - to.tl())), whole_.actual(frame)};
    const cv::Rect part = to - frame.tl();
    const PixelSet changes = in_place ? unaligned_ : FindChanges(pair, sensitivity_);
    for (Region region : FindRegions(pair, changes, part)) {
      const cv::Rect box = region.box;
      region.box += frame.tl();
      region.expected_box += frame.tl() + from.tl() - to.tl();
      // A column that stood still beside one that was pushed down differs only once it is aligned.
      if (!in_place && CountUnaligned(region.box) * 10 < region.pixels) continue;
      if (region.kind == v1::REGION_KIND_MOVED) region.shift = region.box.tl() - region.expected_box.tl();
      if (!in_place) changes(box).copyTo(analysis_.marks(region.box));
      analysis_.regions.push_back(region);
    }
    if (in_place) changes(to).copyTo(analysis_.marks(to));
  }

  const ImagePair& whole_;
  const PixelSet& unaligned_;
  const Sensitivity& sensitivity_;
  Analysis& analysis_;
};

}  // namespace

Analysis Analyze(const Image& expected, const Image& actual, const Sensitivity& sensitivity) {
  const cv::Rect shared = Bounds(expected) & Bounds(actual);
  const PixelSet changes = FindChanges({expected(shared), actual(shared)}, sensitivity);
  Analysis analysis{.changed_pixels = cv::countNonZero(changes)};
  if (analysis.changed_pixels == 0 && expected.size() == actual.size()) return analysis;
  analysis.marks = PixelSet::zeros(actual.size());

  // Leaving out the columns that did not change keeps a sidebar from hiding what moved beside it.
  const cv::Rect area =
      analysis.changed_pixels > 0 ? cv::boundingRect(changes) : cv::Rect(0, shared.height, shared.width, 0);
  const auto area_in = [&](const Image& image) {
    return expected.rows == actual.rows ? area : cv::Rect(area.x, area.y, area.width, image.rows - area.y);
  };
  const ImagePair whole{expected, actual};
  if (analysis.changed_pixels > 0 || expected.rows != actual.rows) {
    BandReader(whole, changes, sensitivity, analysis).Read(area_in(expected), area_in(actual));
  }
  if (analysis.regions.empty() && analysis.changed_pixels > 0) {
    analysis.regions = FindRegions({expected(shared), actual(shared)}, changes, area);
    changes.copyTo(analysis.marks(shared));
  }

  if (expected.cols != actual.cols) {
    const auto beyond = [&](const Image& image) {
      return cv::Rect(shared.width, 0, image.cols - shared.width, image.rows);
    };
    const bool wider = actual.cols > expected.cols;
    analysis.regions.push_back({wider ? v1::REGION_KIND_ADDED : v1::REGION_KIND_REMOVED, beyond(actual),
                                beyond(expected), beyond(actual).area() + beyond(expected).area()});
    if (wider) analysis.marks(beyond(actual)) = 255;
  }
  std::ranges::stable_sort(analysis.regions, {},
                           [](const Region& region) { return std::tuple(region.box.y, region.box.x); });
  return analysis;
}

}  // namespace retake::diff
