#include "compare/analysis.h"

#include <tuple>

#include <opencv2/imgproc.hpp>

#include "compare/rows/rows.h"

namespace retake::compare {
namespace {

int64_t AreaOf(const std::vector<Region>& regions) {
  int64_t area = 0;
  for (const Region& region : regions) area += std::max(region.box.area(), region.expected_box.area());
  return area;
}

// Of the columns that the images share.
Description SimplestDescription(const ImagePair& whole, const PixelSet& changes, int changed_pixels,
                                const Sensitivity& sensitivity) {
  const bool same_height = whole.expected.rows == whole.actual.rows;
  const cv::Rect area = changed_pixels > 0 ? cv::boundingRect(changes) : cv::Rect(0, changes.rows, changes.cols, 0);
  std::optional<Description> by_rows;
  if (changed_pixels > 0 || !same_height) by_rows = DescribeByRows(whole, changes, area, sensitivity);
  // So much does not line up by chance.
  if (by_rows && (!same_height || 3 * by_rows->pushed_pixels > 2 * int64_t{changed_pixels})) return *by_rows;

  Description in_place;
  if (changed_pixels > 0) in_place.regions = FindRegions(SharedPart(whole), changes, area);
  // Rows can match by chance, as in a digit that changed.
  const bool rows_are_simpler = by_rows && (by_rows->regions.size() < in_place.regions.size() ||
                                            AreaOf(by_rows->regions) < AreaOf(in_place.regions));
  if (rows_are_simpler) return *by_rows;
  in_place.marks = PixelSet::zeros(whole.actual.size());
  changes.copyTo(in_place.marks(Bounds(changes)));
  return in_place;
}

void AddUnsharedColumns(const ImagePair& whole, Description& description) {
  const int shared = std::min(whole.expected.cols, whole.actual.cols);
  const cv::Rect gone(shared, 0, whole.expected.cols - shared, whole.expected.rows);
  const cv::Rect come(shared, 0, whole.actual.cols - shared, whole.actual.rows);
  description.regions.push_back(
      {come.empty() ? v1::REGION_KIND_REMOVED : v1::REGION_KIND_ADDED, come, gone, come.area() + gone.area()});
  if (!come.empty()) description.marks(come) = 255;
}

}  // namespace

Analysis Analyze(const Image& expected, const Image& actual, const Sensitivity& sensitivity,
                 const std::vector<cv::Rect>& edited) {
  const Changes found(SharedPart({expected, actual}), sensitivity, edited);
  const PixelSet changes = found.Pixels();
  const int changed_pixels = cv::countNonZero(changes);
  if (changed_pixels == 0 && expected.size() == actual.size()) return {};

  Analysis analysis{SimplestDescription({expected, actual}, changes, changed_pixels, sensitivity), changed_pixels};
  if (expected.cols != actual.cols) AddUnsharedColumns({expected, actual}, analysis);
  for (Region& region : analysis.regions) region.rules = found.RulesIn(region.box, region.expected_box);
  std::ranges::stable_sort(analysis.regions, {},
                           [](const Region& region) { return std::tuple(region.box.y, region.box.x); });
  return analysis;
}

}  // namespace retake::compare
