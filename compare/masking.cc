#include "compare/masking.h"

#include <algorithm>

namespace retake::compare {
namespace {

// Fills each box with the ground at its corner.
void EraseElements(const std::vector<cv::Rect>& boxes, Image& image) {
  for (const cv::Rect& box : boxes) image(box) = cv::Vec4b(image(box.tl()));
}

// Where rows were pushed, what lies under a fixed mask in one image is set against what lies beside it in the other.
void DropMasked(const std::vector<cv::Rect>& masks, std::vector<Region>& regions) {
  const auto is_masked = [&](const cv::Rect& box) {
    return std::ranges::any_of(masks, [&](const cv::Rect& mask) { return (box & mask) == box; });
  };
  const auto is_hidden = [&](const Region& region) {
    return !region.box.empty() && !region.expected_box.empty() &&
           (is_masked(region.box) || is_masked(region.expected_box));
  };
  // A difference needs a region to show for it.
  if (!std::ranges::all_of(regions, is_hidden)) std::erase_if(regions, is_hidden);
}

}  // namespace

Analysis AnalyzeMasked(Image& expected, Image& actual, const Sensitivity& sensitivity, const Masks& masks,
                       std::vector<cv::Rect> edited) {
  std::vector<cv::Rect> all = masks.fixed;
  for (const auto* boxes : {&masks.expected, &masks.actual}) std::ranges::copy(*boxes, std::back_inserter(all));
  // What changes under a mask is expected to, and says nothing of the pixels around it.
  std::erase_if(edited, [&](const cv::Rect& box) {
    return std::ranges::any_of(all, [&](const cv::Rect& mask) { return !(box & mask).empty(); });
  });
  const auto analyze = [&](const Image& image, const std::vector<cv::Rect>& hidden) {
    for (const cv::Rect& mask : hidden) {
      const cv::Rect shared = mask & Bounds(expected) & Bounds(image);
      if (!shared.empty()) expected(shared).copyTo(image(shared));
    }
    return Analyze(expected, image, sensitivity, edited);
  };

  const bool moved = masks.expected != masks.actual;
  Analysis analysis = analyze(moved ? actual.clone() : actual, all);
  if (moved && !analysis.regions.empty()) {
    EraseElements(masks.expected, expected);
    EraseElements(masks.actual, actual);
    Description description = analyze(actual, masks.fixed);
    if (!description.regions.empty()) analysis = {std::move(description), analysis.changed_pixels};
  }
  DropMasked(masks.fixed, analysis.regions);
  return analysis;
}

}  // namespace retake::compare
