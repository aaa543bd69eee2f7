#include "tests/compare/drawing.h"

namespace retake::compare {
namespace {

using ::testing::ElementsAre;
using ::testing::MatchesRegex;
using ::testing::StartsWith;

Image WithButton(cv::Point at, const cv::Scalar& color = kBlue) {
  Image image = Blank();
  cv::rectangle(image, {at, cv::Size(90, 30)}, color, cv::FILLED);
  Write(image, "Buy now", at + cv::Point(12, 20), kWhite);
  return image;
}

TEST(Regions, NameWhatCameAndWhatWent) {
  EXPECT_THAT(Lines(Blank(), WithButton({20, 40})), ElementsAre("added 90x30 at 20,40"));
  EXPECT_THAT(Lines(WithButton({20, 40}), Blank()), ElementsAre("removed 90x30 at 20,40"));
}

TEST(Regions, TellANewColourFromNewShapes) {
  EXPECT_THAT(Lines(WithButton({20, 40}), WithButton({20, 40}, {61, 90, 254, 255})),
              ElementsAre("recolored 90x30 at 20,40"));
  EXPECT_THAT(Lines(List({"38,410"}), List({"38,470"})), ElementsAre(StartsWith("changed")));
}

TEST(Regions, FindANewShapeOnARecolouredAreaOfAnySize) {
  for (const int side : {40, 100, 333, 700}) {
    SCOPED_TRACE(side);
    const auto panel = [&](const cv::Scalar& color, const char* label) {
      Image image = Blank(720, 720);
      image(cv::Rect(10, 10, side, side)) = color;
      Write(image, label, {5 + side / 2, 15 + side / 2}, kWhite);
      return image;
    };
    const cv::Scalar darker(11, 94, 215, 255);
    EXPECT_THAT(Lines(panel(kBlue, "0"), panel(darker, "0")), ElementsAre(StartsWith("recolored")));
    EXPECT_THAT(Lines(panel(kBlue, "0"), panel(darker, "1")), ElementsAre(StartsWith("changed")));
    EXPECT_THAT(Lines(panel(kBlue, "0"), panel(darker, "8")), ElementsAre(StartsWith("changed")));
    EXPECT_THAT(Lines(panel(kBlue, ""), panel(darker, "-")), ElementsAre(StartsWith("changed")));
    EXPECT_THAT(Lines(panel(kBlue, "-"), panel(darker, "")), ElementsAre(StartsWith("changed")));
  }
}

TEST(Regions, FollowAMove) {
  const Image before = WithButton({20, 40});
  EXPECT_THAT(Lines(before, WithButton({23, 40})), ElementsAre("moved by 3,0: 90x30 at 23,40"));
  EXPECT_THAT(Lines(before, WithButton({20, 47})), ElementsAre("moved by 0,7: 90x30 at 20,47"));
  EXPECT_THAT(Lines(before, WithButton({15, 44})), ElementsAre("moved by -5,4: 90x30 at 15,44"));
  EXPECT_THAT(Lines(before, WithButton({200, 150})), ElementsAre("moved by 180,110: 90x30 at 200,150"));
}

// Text placed at a fraction of a pixel.
Image Shifted(const Image& image, double dx) {
  Image shifted;
  cv::warpAffine(image, shifted, cv::Matx23d(1, 0, dx, 0, 1, 0), image.size(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  return shifted;
}

TEST(Regions, FollowAColumnThatMovedByAFractionOfAPixel) {
  const Image column = List({"apples", "bread", "milk 2 l", "rice 500"});
  for (const double dx : {3.25, 7.5, -12.75}) {
    SCOPED_TRACE(dx);
    const v1::Comparison comparison = Compare(Shifted(column, 0.25), Shifted(column, 0.25 + dx));
    ASSERT_EQ(comparison.regions_size(), 1);
    EXPECT_EQ(comparison.regions(0).kind(), v1::REGION_KIND_MOVED);
    EXPECT_NEAR(comparison.regions(0).dx(), dx, 0.5);
  }
  EXPECT_THAT(Lines(List({"38,410"}), Shifted(List({"67,295"}), 3.25)), ElementsAre(StartsWith("changed")));
}

TEST(Regions, DoNotTakeANewGlyphAlongWithAMove) {
  EXPECT_THAT(Lines(List({"38,410"}), Shifted(List({"38,470"}), 3.25)), ::testing::Contains(StartsWith("changed")));
}

TEST(Regions, HoldAllTheCellsOfARow) {
  Image row = Blank();
  for (const int x : {20, 130, 260}) Write(row, "cell", {x, 100});
  EXPECT_THAT(Lines(Blank(), row), ElementsAre(MatchesRegex("added 26.x1. at 2.,.*")));

  Image divided = Blank();
  for (Image* image : {&divided, &row}) image->col(220) = kInk;
  EXPECT_THAT(Lines(divided, row), ::testing::SizeIs(2));
}

TEST(Regions, HoldAllTheLinesOfAParagraph) {
  Image text = Blank();
  for (const int y : {38, 62, 86}) Write(text, "a line of text", {20 + y / 8, y});
  EXPECT_THAT(Lines(text, Blank()), ElementsAre(MatchesRegex("removed [0-9]+x6. at .*")));
  Write(text, "far below", {20, 150});
  EXPECT_THAT(Lines(Blank(), text), ElementsAre(StartsWith("added"), StartsWith("added")));
}

TEST(Regions, TakeASmallPartAlongWithAMove) {
  const auto pointed = [](int x) {
    Image image = WithButton({x, 40});
    image(cv::Rect(x + 130, 50, 5, 5)) = kInk;
    return image;
  };
  EXPECT_THAT(Lines(pointed(20), pointed(21)), ElementsAre("moved by 1,0: 135x30 at 21,40"));
}

TEST(Regions, CountAnotherSizeAsADifference) {
  EXPECT_THAT(Lines(Blank(), Blank(330, 240)), ElementsAre("size 320x240 → 330x240", "added 10x240 at 320,0"));
  EXPECT_THAT(Lines(Blank(), Blank(320, 200)), ElementsAre("size 320x240 → 320x200", StartsWith("removed 320x40")));
  EXPECT_THAT(Lines(List({"apples", "bread", "tea"}, 90), List({"apples", "WALNUTS", "bread", "tea"}, 120)),
              ElementsAre("size 320x90 → 320x120", StartsWith("added 320x30")));
  EXPECT_FALSE(Compare(Blank(), Blank(321, 240), {.area_limit = 1'000'000}).same());
}

TEST(Regions, AreFewWhenChangesAreScattered) {
  Image speckled = Blank(1000, 700);
  for (int dot = 0; dot < 1000; ++dot) speckled(dot / 40 * 28, dot % 40 * 25) = Pixel(kInk);
  const v1::Comparison comparison = Compare(Blank(1000, 700), speckled);
  EXPECT_THAT(comparison.regions_size(), ::testing::AllOf(::testing::Ge(1), ::testing::Le(40)));
}

// Slanted lines of a width in eighths of a pixel, behind a button. A GPU draws them in four steps of coverage.
Image Hatched(int width, double steps_of_coverage, const cv::Scalar& button = kBlue) {
  cv::Mat_<float> coverage(8 * 400, 8 * 320, 0.F);
  for (int x = 0; x < 8 * 600; x += 80) cv::line(coverage, {x, 0}, {x - 8 * 277, coverage.rows}, 1, width);
  cv::resize(coverage, coverage, {320, 400}, 0, 0, cv::INTER_AREA);
  Image image(coverage.size());
  std::transform(coverage.begin(), coverage.end(), image.begin(), [&](float share) {
    return Pixel(kWhite + (kInk - kWhite) * (std::round(share * steps_of_coverage) / steps_of_coverage));
  });
  image(cv::Rect(100, 120, 90, 30)) = button;
  return image;
}

TEST(Regions, DoNotSpreadAlongNoisyStrokesThatEndAtAChange) {
  const v1::Comparison comparison = Compare(Hatched(12, 255), Hatched(12, 4, {61, 90, 254, 255}));
  ASSERT_EQ(comparison.regions_size(), 1);
  EXPECT_LE(comparison.regions(0).box().width(), 90 + 40);
  EXPECT_LE(comparison.regions(0).box().height(), 30 + 40);
}

TEST(Regions, FollowStrokesThatThickenedOnAnyNumberOfThreads) {
  const Image thin = Hatched(12, 255);
  const Image thick = Hatched(20, 255);
  const v1::Comparison comparison = Compare(thin, thick);
  const auto pixels = [](const v1::Comparison& found) {
    double sum = 0;
    for (const v1::Region& region : found.regions()) sum += static_cast<double>(region.pixels());
    return sum;
  };
  EXPECT_GT(pixels(comparison), 0.95 * pixels(Compare(thin, thick, {.exact = true, .color_limit = 2})));

  cv::setNumThreads(1);
  EXPECT_EQ(Compare(thin, thick).SerializeAsString(), comparison.SerializeAsString());
  cv::setNumThreads(-1);
}

TEST(Regions, DoNotTakeRulesThatThickenedForAMove) {
  const auto ruled = [](int thickness) {
    Image image = Blank();
    for (const int y : {40, 100, 160}) image(cv::Rect(20, y, 200, thickness)) = kBlue;
    return image;
  };
  for (const int thickness : {1, 2, 3}) {
    EXPECT_THAT(Lines(ruled(thickness), ruled(thickness + 1)),
                ::testing::AllOf(::testing::SizeIs(3), ::testing::Each(::testing::Not(StartsWith("moved")))));
  }
}

TEST(Regions, ReportALostBorderOnceThoughItLeavesRowsBlank) {
  Image bare = Blank(320, 400);
  for (const int y : {40, 140, 240, 340}) Write(bare, "Heading", {120, y});
  Image bordered = bare.clone();
  cv::rectangle(bordered, cv::Rect(100, 20, 120, 360), kInk);
  EXPECT_THAT(Lines(bordered, bare), ElementsAre("removed 120x360 at 100,20"));
}

TEST(Picture, HoldsBothSizesAndMarksTheChange) {
  const Image picture =
      Must(DecodePng(Must(DrawDifference(Must(EncodePng(Blank(400, 240))), Must(EncodePng(WithButton({20, 40})))))));
  EXPECT_EQ(picture.size(), cv::Size(400, 240));
  EXPECT_EQ(picture(150, 200), Pixel(254, 254, 254, 255));
  EXPECT_GT(picture(43, 23)[1], picture(43, 23)[0] + 50) << "what was added is green";
}

}  // namespace
}  // namespace retake::compare
