#include "compare/compare.h"

#include <cmath>
#include <future>

#include <absl/strings/str_cat.h>

#include "compare/masking.h"
#include "compare/picture.h"
#include "compare/rect.h"
#include "image/png.h"

namespace retake {
namespace {

// How far a stroke or an outline usually reaches past its element's box.
constexpr int kPaintMargin = 3;

absl::Status CheckOptions(const CompareOptions& options) {
  if (options.color_limit < 0 || options.color_limit > 255) {
    return absl::InvalidArgumentError(absl::StrCat("the color limit must be from 0 to 255, not ", options.color_limit));
  }
  if (options.area_limit < 0) {
    return absl::InvalidArgumentError(absl::StrCat("the area limit must be 0 or more, not ", options.area_limit));
  }
  for (const v1::Rect& mask : options.masks) {
    if (!std::isfinite(mask.x() + mask.y() + mask.width() + mask.height()) || mask.width() < 0 || mask.height() < 0) {
      return absl::InvalidArgumentError("a mask needs a finite position and a size of 0 or more");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Image> Load(absl::string_view png, absl::string_view name, bool exact) {
  absl::StatusOr<Image> image = DecodePng(png, exact ? Alpha::kStraight : Alpha::kPremultiplied);
  RETURN_IF_ERROR(WithContext(image.status(), name));
  return image;
}

// The whole pixels within `margin` of each rectangle, and within `size`.
std::vector<cv::Rect> PixelBoxes(const std::vector<v1::Rect>& rectangles, int margin, cv::Size size) {
  const auto corner = [size](double x, double y) {
    return cv::Point(static_cast<int>(std::clamp<double>(x, 0, size.width)),
                     static_cast<int>(std::clamp<double>(y, 0, size.height)));
  };
  std::vector<cv::Rect> boxes;
  for (const v1::Rect& rect : rectangles) {
    const cv::Rect box(
        corner(rect.x() - margin, rect.y() - margin),
        corner(std::ceil(rect.x() + rect.width()) + margin, std::ceil(rect.y() + rect.height()) + margin));
    if (!box.empty()) boxes.push_back(box);
  }
  return boxes;
}

struct AnalyzedPair {
  Image expected;
  Image actual;
  std::vector<cv::Rect> masks;
  compare::Analysis analysis;
};

absl::StatusOr<AnalyzedPair> DecodeAndAnalyze(absl::string_view expected, absl::string_view actual,
                                              const CompareOptions& options) {
  RETURN_IF_ERROR(CheckOptions(options));
  // Neither is decoded until both are known to be whole and within the limit.
  RETURN_IF_ERROR(WithContext(InspectPng(expected).status(), options.expected_name));
  RETURN_IF_ERROR(WithContext(InspectPng(actual).status(), options.actual_name));
  auto loading = std::async(std::launch::async, Load, expected, options.expected_name, options.exact);
  AnalyzedPair pair;
  ASSIGN_OR_RETURN(pair.actual, Load(actual, options.actual_name, options.exact));
  ASSIGN_OR_RETURN(pair.expected, loading.get());

  const cv::Size shared = (Bounds(pair.expected) & Bounds(pair.actual)).size();
  const compare::Masks masks{.fixed = PixelBoxes(options.masks, 0, shared),
                             .expected = PixelBoxes(options.expected_masks, 0, pair.expected.size()),
                             .actual = PixelBoxes(options.actual_masks, 0, pair.actual.size())};
  pair.analysis = compare::AnalyzeMasked(pair.expected, pair.actual, {options.exact, options.color_limit}, masks,
                                         PixelBoxes(options.edited, kPaintMargin, shared));
  pair.masks = masks.fixed;
  std::ranges::copy(masks.actual, std::back_inserter(pair.masks));
  return pair;
}

void SetSize(cv::Size size, v1::Size& message) {
  message.set_width(size.width);
  message.set_height(size.height);
}

absl::Status Failure(const std::exception& error) {
  return absl::InternalError(absl::StrCat("cannot compare the images: ", error.what()));
}

}  // namespace

absl::StatusOr<v1::Comparison> CompareImages(absl::string_view expected, absl::string_view actual,
                                             const CompareOptions& options) try {
  v1::Comparison comparison;
  if (expected == actual) {
    RETURN_IF_ERROR(CheckOptions(options));
    const absl::StatusOr<cv::Size> size = InspectPng(expected);
    RETURN_IF_ERROR(WithContext(size.status(), options.expected_name));
    comparison.set_same(true);
    SetSize(*size, *comparison.mutable_expected_size());
    SetSize(*size, *comparison.mutable_actual_size());
    return comparison;
  }

  ASSIGN_OR_RETURN(const AnalyzedPair pair, DecodeAndAnalyze(expected, actual, options));
  comparison.set_same(pair.expected.size() == pair.actual.size() && pair.analysis.changed_pixels <= options.area_limit);
  SetSize(pair.expected.size(), *comparison.mutable_expected_size());
  SetSize(pair.actual.size(), *comparison.mutable_actual_size());
  if (comparison.same()) return comparison;
  for (const compare::Region& found : pair.analysis.regions) {
    v1::Region& region = *comparison.add_regions();
    region.set_kind(found.kind);
    *region.mutable_box() = compare::ToRect(found.box);
    *region.mutable_expected_box() = compare::ToRect(found.expected_box);
    region.set_pixels(found.pixels);
    region.set_dx(found.shift.x);
    region.set_dy(found.shift.y);
    region.mutable_rules()->Add(found.rules.begin(), found.rules.end());
  }
  return comparison;
} catch (const std::exception& error) {
  return Failure(error);
}

absl::StatusOr<std::string> DrawDifference(absl::string_view expected, absl::string_view actual,
                                           const CompareOptions& options) try {
  ASSIGN_OR_RETURN(const AnalyzedPair pair, DecodeAndAnalyze(expected, actual, options));
  const cv::Size canvas = (Bounds(pair.expected) | Bounds(pair.actual)).size();
  if (int64_t{canvas.width} * canvas.height > kMaxPixels) {
    return absl::ResourceExhaustedError("a picture that holds both images would pass the limit on pixels");
  }
  return EncodePng(compare::DrawAnalysis(pair.actual, canvas, pair.analysis, pair.masks));
} catch (const std::exception& error) {
  return Failure(error);
}

}  // namespace retake
