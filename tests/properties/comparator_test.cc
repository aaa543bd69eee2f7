#include "tests/compare/drawing.h"
#include "tests/properties/properties.h"

namespace retake::compare {
namespace {

cv::Rect AnyBox(cv::Size within) {
  const cv::Point corner(Between(0, within.width - 1), Between(0, within.height - 1));
  return {corner, cv::Size(Between(1, within.width - corner.x), Between(1, within.height - corner.y))};
}

// Boxes, discs and words on white.
Image AnyPage(cv::Size size = {Between(1, 120), Between(1, 120)}) {
  Image page = Blank(size.width, size.height);
  for (int shapes = Between(0, 6); shapes > 0; --shapes) {
    const cv::Rect box = AnyBox(size);
    const cv::Scalar color(Between(0, 255), Between(0, 255), Between(0, 255), 255);
    if (shapes % 3 == 0) cv::circle(page, box.tl(), box.width / 2, color, cv::FILLED, cv::LINE_AA);
    if (shapes % 3 == 1) page(box) = color;
    if (shapes % 3 == 2) Write(page, std::to_string(Between(0, 99999)), box.tl(), color);
  }
  return page;
}

TEST(ComparatorProperty, RoundingNeverCounts) {
  CheckProperty([] {
    const Image page = AnyPage();
    Image noisy = page.clone();
    cv::RNG random(Between(1, 9999));
    for (Pixel& pixel : noisy) {
      for (int channel = 0; channel < 3; ++channel) {
        pixel[channel] = cv::saturate_cast<uint8_t>(pixel[channel] + random.uniform(-2, 3));
      }
    }
    RC_ASSERT(Compare(page, noisy).same());
  });
}

TEST(ComparatorProperty, ExactMeansEqualPixels) {
  CheckProperty([] {
    const Image before = AnyPage();
    Image after = before.clone();
    after(AnyBox(before.size())) -= cv::Scalar(0, Between(0, 1), 0, 0);
    RC_ASSERT(Compare(before, after, {.exact = true}).same() == (cv::norm(before, after) == 0));
  });
}

TEST(ComparatorProperty, AMaskHidesAnyChangeUnderIt) {
  CheckProperty([] {
    const Image before = AnyPage();
    const cv::Rect box = AnyBox(before.size());
    Image after = before.clone();
    AnyPage(box.size()).copyTo(after(box));
    RC_ASSERT(Compare(before, after, {.exact = true, .masks = {ToRect(box)}}).same());
  });
}

TEST(ComparatorProperty, TheVerdictHoldsBothWaysAndHasItsRegions) {
  CheckProperty([] {
    const Image before = AnyPage();
    Image after = AnyPage();
    if (Between(0, 1) == 1) cv::vconcat(AnyPage({before.cols, Between(1, 30)}), before, after);
    if (Between(0, 1) == 1) after = after(Bounds(after) & Bounds(before)).clone();
    const v1::Comparison comparison = Compare(before, after);
    RC_ASSERT(comparison.same() == Compare(after, before).same());
    RC_ASSERT(comparison.same() == comparison.regions().empty());
    for (const v1::Region& region : comparison.regions()) {
      const v1::Rect& box = region.box();
      RC_ASSERT(box.x() >= 0 && box.y() >= 0 && box.x() + box.width() <= after.cols &&
                box.y() + box.height() <= after.rows);
    }
    RC_ASSERT(DrawDifference(Must(EncodePng(before)), Must(EncodePng(after))).ok());
  });
}

}  // namespace
}  // namespace retake::compare
