#include <fstream>

#include "tests/compare/drawing.h"

namespace retake::compare {
namespace {

using ::testing::_;

// Draws a sheet's cells of 96x48, with # for each in which a region starts.
std::vector<std::string> ChangedCells(const std::string& expected, const std::string& actual, cv::Size cells) {
  std::vector<std::string> sheet(cells.height, std::string(cells.width, '.'));
  const v1::Comparison edits = Must(CompareImages(expected, actual));
  for (const v1::Region& region : edits.regions())
    sheet[static_cast<size_t>(region.box().y()) / 48][static_cast<size_t>(region.box().x()) / 96] = '#';
  return sheet;
}

TEST(Noise, TwelveEditsShowThroughASecondRasteriser) {
  const std::filesystem::path folder = "tests/compare/rendered";
  std::ifstream pairs(folder / "pairs.tsv");
  int count = 0;
  for (std::string expected, actual, label; pairs >> expected >> actual >> label; ++count) {
    EXPECT_EQ(Must(CompareImages(Contents(folder / expected), Contents(folder / actual))).same(), label == "same")
        << expected << " " << actual;
  }
  EXPECT_EQ(count, 37);
}

// The pictures are of bench/comparator/pages/files.html: by the CPU, by the GPU, and by the CPU in 100-pixel tiles.
TEST(Noise, IconsAndSparklinesMayWaver) {
  const std::string plain = Contents("tests/compare/icons/plain.png");
  for (const char* other : {"tests/compare/icons/gpu.png", "tests/compare/icons/tiled.png"}) {
    EXPECT_TRUE(Must(CompareImages(plain, Contents(other))).same()) << other;
    EXPECT_FALSE(Must(CompareImages(plain, Contents(other), {.exact = true})).same()) << other;
  }
}

// The pictures are the top of bench/comparator/pages/controls.html.
TEST(Noise, BordersAndUnderlinesMayWaverButNotChangeShade) {
  const Image plain = Must(DecodePng(Contents("tests/compare/controls/plain.png")));
  Image gpu = Must(DecodePng(Contents("tests/compare/controls/gpu.png")));
  EXPECT_TRUE(Compare(plain, gpu).same());
  gpu(cv::Rect(212, 16, 44, 1)) += cv::Scalar(20, 20, 20, 0);
  EXPECT_THAT(Lines(plain, gpu), ::testing::ElementsAre(::testing::StartsWith("recolored")));
}

// The pictures are of sheet.html beside them: by the CPU, by the GPU, and by the GPU with its edits.
TEST(Noise, SlightEditsShowThroughASecondRasteriser) {
  const std::string plain = Contents("tests/compare/specimens/plain.png");
  // The last row has icons that are thinner than a pixel. They may fail with no edit.
  EXPECT_THAT(ChangedCells(plain, Contents("tests/compare/specimens/gpu.png"), {5, 6}),
              ::testing::ElementsAre(".....", ".....", ".....", ".....", ".....", _));
  EXPECT_THAT(ChangedCells(plain, Contents("tests/compare/specimens/edited.png"), {5, 6}),
              ::testing::ElementsAre("#####", "#####", "#####", "#####", "#####", _));
}

// The pictures are of sheet.html beside them, made in the same three ways.
TEST(Noise, AFaintShadowARingAndALoneGlyphShowThroughASecondRasteriser) {
  const std::string plain = Contents("tests/compare/faint/plain.png");
  // The first two cards have shadows so narrow that they may fail with no edit.
  EXPECT_THAT(ChangedCells(plain, Contents("tests/compare/faint/gpu.png"), {4, 3}),
              ::testing::ElementsAre("....", "....", ::testing::EndsWith("..")));
  EXPECT_THAT(ChangedCells(plain, Contents("tests/compare/faint/edited.png"), {4, 3}), ::testing::Each("####"));
}

TEST(Noise, BordersRadiiShadesAndWeightsShowThroughASecondRasteriser) {
  const std::string plain = Contents("tests/compare/boxes/plain.png");
  // The last two rows have small hairline rings. They may fail with no edit.
  EXPECT_THAT(ChangedCells(plain, Contents("tests/compare/boxes/gpu.png"), {4, 6}),
              ::testing::ElementsAre("....", "....", "....", "....", _, _));
  EXPECT_THAT(ChangedCells(plain, Contents("tests/compare/boxes/edited.png"), {4, 6}),
              ::testing::ElementsAre("####", "####", "####", "####", _, _));
}

TEST(Noise, IntricateIconsHideNoEditOnOrBesideThem) {
  const std::string edited = Contents("tests/compare/paths/edited.png");
  EXPECT_THAT(ChangedCells(Contents("tests/compare/paths/plain.png"), edited, {4, 3}), ::testing::Each("####"));
  // These icons fail between rasterisers with no edit, so the edits must also show without that. The four dots of the
  // last row are one region.
  const std::string gpu = Contents("tests/compare/paths/gpu.png");
  EXPECT_THAT(ChangedCells(gpu, edited, {4, 3}), ::testing::ElementsAre("####", "####", "#..."));
  EXPECT_THAT(DescribeComparison(Must(CompareImages(gpu, edited))), ::testing::Contains("added 290x2 at 62,104"));
}

TEST(Noise, ABadgesRimMayWaverButHidesNoNewDigit) {
  const std::string plain = Contents("tests/compare/badge/plain.png");
  EXPECT_TRUE(Must(CompareImages(plain, Contents("tests/compare/badge/gpu.png"))).same());
  EXPECT_FALSE(Must(CompareImages(plain, Contents("tests/compare/badge/edited.png"))).same());
}

TEST(Noise, TheJointOfTwoRulesIsNoCorner) {
  const auto cross = [](int joint) {
    Image image = Blank();
    for (Image rule : {image.rowRange(50, 52), image.colRange(50, 52)}) rule = cv::Scalar(169, 169, 169, 255);
    image(cv::Rect(50, 50, 2, 2)) = cv::Scalar(joint, joint, joint, 255);
    return image;
  };
  EXPECT_TRUE(Compare(cross(169), cross(144)).same());
}

// The edges are strongest in red, which dims by 6 levels, and weakest in blue, which dims by 10.
TEST(Noise, AnIconsInkMayChangeInAnyChannel) {
  const cv::Scalar slate(51, 65, 85, 255);
  EXPECT_TRUE(Compare(CheckMark(slate, 255), CheckMark(slate, 4)).same());
  EXPECT_THAT(Lines(CheckMark(slate, 255), CheckMark({45, 57, 75, 255}, 4)),
              ::testing::ElementsAre(::testing::StartsWith("recolored")));
}

// Grey pixels, with so much white around them.
Image Greys(const std::vector<std::vector<int>>& rows, int margin) {
  Image image = Blank(static_cast<int>(rows[0].size()) + 2 * margin, static_cast<int>(rows.size()) + 2 * margin);
  for (int y = margin; const std::vector<int>& row : rows) {
    std::ranges::transform(row, &image(y++, margin), [](int level) { return Pixel(level, level, level, 255); });
  }
  return image;
}

// The levels in these tests are Chromium's, by the CPU and by the GPU.
TEST(Noise, AThinChevronMayNotDoubleItsInk) {
  const auto chevron = [](int fringe, int ink) {
    std::vector<std::vector<int>> rows(8, std::vector(16, 255));
    for (int y = 0; y < 7; ++y) {
      for (int x = 0; const int level : {fringe, ink, ink, fringe}) {
        const int left = 5 - y + x++;
        if (left >= 0 && left < 8) rows[y][left] = rows[y][15 - left] = level;
      }
    }
    return Greys(rows, 20);
  };
  EXPECT_FALSE(Compare(chevron(238, 90), chevron(255, 180)).same());
  EXPECT_FALSE(Compare(chevron(238, 90), chevron(160, 66)).same());
}

TEST(Noise, ASampledIconShowsItsInkThoughItSkipsAStepOfCoverage) {
  const auto arrow = [](int outer, int ink, int inner, int shaft) {
    return Greys({{255, 255, 255, outer, inner, 255, 255},
                  {255, 255, outer, ink, inner, 255, 255},
                  {255, outer, ink, inner, 255, 255, 255},
                  {outer, ink, inner, 255, 255, 255, 255},
                  {ink, shaft, shaft, shaft, shaft, shaft, shaft},
                  {outer, ink, inner, 255, 255, 255, 255},
                  {255, outer, ink, inner, 255, 255, 255},
                  {255, 255, outer, ink, inner, 255, 255},
                  {255, 255, 255, outer, inner, 255, 255}},
                 3);
  };
  EXPECT_TRUE(Compare(arrow(212, 18, 147, 0), arrow(192, 0, 128, 0)).same());
  EXPECT_FALSE(Compare(arrow(212, 18, 147, 0), arrow(201, 40, 147, 40)).same());
}

TEST(Noise, APointBesideAnotherMayNotBecomeAComma) {
  const Image points = Greys(
      {{246, 175, 236, 255, 246, 175, 236}, {239, 115, 220, 255, 239, 115, 220}, {255, 255, 255, 255, 255, 255, 255}},
      20);
  const Image comma = Greys(
      {{255, 118, 201, 255, 246, 175, 236}, {242, 118, 237, 255, 239, 115, 220}, {200, 169, 255, 255, 255, 255, 255}},
      20);
  EXPECT_FALSE(Compare(points, comma).same());
}

TEST(Noise, AShortBorderMayNotChangeShadeBesideANoisyCorner) {
  const auto field = [](int border, const std::vector<std::vector<int>>& corner) {
    Image image = Blank();
    image(cv::Rect(40, 40, 22, 30)) = cv::Scalar(233, 233, 233, 255);
    image(cv::Rect(40, 70, 20, 1)) = cv::Scalar(border, border, border, 255);
    Greys(corner, 0).copyTo(image(cv::Rect(60, 67, 4, 4)));
    return image;
  };
  const Image cpu =
      field(206, {{233, 233, 228, 212}, {233, 233, 219, 227}, {228, 219, 213, 250}, {212, 227, 250, 255}});
  std::vector<std::vector<int>> gpu = {
      {233, 233, 232, 207}, {233, 233, 224, 219}, {231, 213, 211, 245}, {207, 219, 245, 255}};
  EXPECT_TRUE(Compare(cpu, field(206, gpu)).same());
  gpu[3] = {188, 205, 241, 255};
  EXPECT_FALSE(Compare(cpu, field(186, gpu)).same());
}

// The corner's pixels are those of a radius of 2, and of 3.
TEST(Noise, ASquareCornerMayNotBeRounded) {
  const auto box = [](double corner, double beside) {
    Image image = Blank();
    image(cv::Rect(50, 50, 60, 7)) = kBlue;
    image(50, 50) = kWhite + (kBlue - kWhite) * corner;
    image(50, 51) = image(51, 50) = kWhite + (kBlue - kWhite) * beside;
    return image;
  };
  EXPECT_THAT(Lines(box(1, 1), box(0.33, 0.85)), ::testing::ElementsAre(::testing::EndsWith("2x2 at 50,50")));
  EXPECT_THAT(Lines(box(0.05, 0.55), box(1, 1)), ::testing::ElementsAre(::testing::EndsWith("2x2 at 50,50")));
  EXPECT_TRUE(Compare(box(0.33, 0.85), box(0.4, 1)).same());
}

TEST(Noise, ASparklineInANewHueShowsThroughASecondRasteriser) {
  const Image plain = Must(DecodePng(Contents("tests/compare/icons/plain.png")));
  Image greener = Must(DecodePng(Contents("tests/compare/icons/gpu.png")));
  const cv::Rect sparkline(438, 184, 94, 24);
  for (Pixel& pixel : Image(greener(sparkline))) pixel[1] += (255 - pixel[0]) / 8;
  EXPECT_THAT(Lines(plain, greener), ::testing::ElementsAre(::testing::MatchesRegex("recolored 8[0-9]x.* at 44.,18.")));
}

TEST(Noise, RoundingPassesAndAFaintTintDoesNot) {
  EXPECT_TRUE(Compare(Blank(), Blank() - cv::Scalar(2, 1, 2, 0)).same());
  EXPECT_FALSE(Compare(Blank(), Blank() - cv::Scalar(3, 3, 3, 0)).same());
}

TEST(Noise, OnePixelCanBeAChange) {
  Image dotted = Blank();
  dotted(100, 100) = {235, 235, 235, 255};
  EXPECT_THAT(Lines(Blank(), dotted), ::testing::ElementsAre("added 1x1 at 100,100"));
}

TEST(Noise, ACurveMayWaverButNotGrow) {
  EXPECT_TRUE(Compare(Disc(480), Disc(484)).same());
  EXPECT_FALSE(Compare(Disc(480), Disc(496)).same());
}

TEST(Noise, AHairlineInANewShadeIsAChange) {
  const auto ruled = [](int shade) {
    Image image = Blank();
    image(cv::Rect(10, 50, 40, 1)) = cv::Scalar(shade, shade, shade, 255);
    return image;
  };
  EXPECT_FALSE(Compare(ruled(221), ruled(209)).same());
}

TEST(Noise, ADashedLineInANewShadeIsAChange) {
  const auto dashed = [](int shade) {
    Image image = Blank();
    for (int x = 10; x < 60; x += 5) image(cv::Rect(x, 50, 3, 1)) = cv::Scalar(shade, shade, shade, 255);
    return image;
  };
  EXPECT_THAT(Lines(dashed(140), dashed(160)), ::testing::ElementsAre("recolored 48x1 at 10,50"));
}

// One such side looks like the box's own edge, which another rasteriser might cover differently.
TEST(Noise, ABorderMayNotChangeShadeBetweenItsFillAndItsGround) {
  const auto bordered = [](Image image, int shade, int sides) {
    image(cv::Rect(21 - sides, 200, 58 + 2 * sides, 30)) = cv::Scalar(shade, shade, shade, 255);
    image(cv::Rect(21, 201, 58, 28)) = kInk;
    return image;
  };
  const Image text = List(std::vector<std::string>(6, "apples, bread and milk"));
  const cv::Scalar rounding(1, 1, 1, 0);
  EXPECT_FALSE(Compare(bordered(text.clone(), 140, 0), bordered(text.clone(), 160, 0)).same());
  EXPECT_FALSE(Compare(bordered(text.clone(), 140, 0), bordered(text - rounding, 160, 0)).same());
  EXPECT_FALSE(Compare(bordered(text.clone(), 140, 1), bordered(text - rounding, 160, 1)).same());
}

// Every rasteriser draws black on white alike, so this text says nothing of the disc beside it.
TEST(Noise, BlackTextDoesNotShowOneRasteriser) {
  const auto page = [](const cv::Scalar& ink, int radius) {
    Image image = Blank();
    for (int y = 20; y < 240; y += 30) Write(image, "apples, bread and milk", {110, y}, ink);
    Disc(radius).copyTo(image(cv::Rect(0, 0, 100, 100)));
    return image;
  };
  EXPECT_FALSE(Compare(page(kInk, 480), page(kInk, 483)).same());
  EXPECT_TRUE(Compare(page({0, 0, 0, 255}, 480), page({0, 0, 0, 255}, 483)).same());
}

TEST(Noise, UprightRulesDoNotShowOneRasteriser) {
  const auto page = [](int radius) {
    Image image = Blank();
    for (int x = 120; x < 200; x += 10) image.col(x) = kBlue;
    Disc(radius).copyTo(image(cv::Rect(0, 0, 100, 100)));
    return image;
  };
  EXPECT_TRUE(Compare(page(480), page(483)).same());
}

// The top of a clipped ring, as Chromium's two rasterisers draw it.
TEST(Noise, AFaintSliverMayGainAFewLevels) {
  const auto sliver = [](const std::vector<uint8_t>& levels) {
    Image image(5, 20, Pixel(253, 253, 253, 255));
    for (int x = 3; const uint8_t level : levels) image(2, x++) = {level, level, level, 255};
    return image;
  };
  EXPECT_TRUE(Compare(sliver({251, 236, 222, 214, 208, 201, 195, 195, 202, 208, 214, 222, 236, 251}),
                      sliver({246, 231, 218, 208, 200, 195, 192, 192, 195, 200, 208, 218, 231, 246}))
                  .same());
}

TEST(Noise, WhatNobodyCanSeeIsTheSameButTransparencyCounts) {
  EXPECT_TRUE(Compare(Image(8, 8, Pixel(255, 0, 0, 0)), Image(8, 8, Pixel(0, 0, 255, 0))).same());
  EXPECT_FALSE(Compare(Blank(8, 8), Image(8, 8, Pixel(255, 255, 255, 0))).same());
}

// The pictures are of sheet.html beside them: by the CPU, by the GPU, and by the GPU with its edits.
TEST(Noise, ADitheredGradientHidesNoChangeOfHue) {
  const Image plain = Must(DecodePng(Contents("tests/compare/gradients/plain.png")));
  EXPECT_THAT(Lines(plain, Must(DecodePng(Contents("tests/compare/gradients/gpu.png")))), ::testing::IsEmpty());
  EXPECT_THAT(Lines(plain, Must(DecodePng(Contents("tests/compare/gradients/edited.png")))),
              ::testing::AllOf(::testing::SizeIs(12), ::testing::Each(::testing::StartsWith("recolored"))));
}

TEST(Noise, APaleIconMayNotBecomeAnother) {
  const auto rings = [](int first) {
    Image large = Blank(640, 640);
    for (int radius = first; radius < 170; radius += 48)
      cv::circle(large, {320, 320}, radius, {215, 215, 215, 255}, 20);
    cv::resize(large, large, {80, 80}, 0, 0, cv::INTER_AREA);
    return large;
  };
  EXPECT_FALSE(Compare(rings(16), rings(40)).same());
}

TEST(Options, ExactCountsNoise) {
  EXPECT_FALSE(Compare(Blank(), Blank() - cv::Scalar(0, 1, 0, 0), {.exact = true}).same());
}

TEST(Options, EachLimitHoldsUpToItsValue) {
  Image patched = Blank();
  patched(cv::Rect(10, 10, 5, 4)) = cv::Scalar(235, 255, 255, 255);
  EXPECT_TRUE(Compare(Blank(), patched, {.color_limit = 20}).same());
  EXPECT_FALSE(Compare(Blank(), patched, {.color_limit = 19}).same());
  EXPECT_TRUE(Compare(Blank(), patched, {.area_limit = 20}).same());
  EXPECT_FALSE(Compare(Blank(), patched, {.area_limit = 19}).same());
}

TEST(Options, InAnEditedBoxOnlyRoundingAndTheLimitsPass) {
  const std::vector<v1::Rect> disc = {ToRect({20, 20, 60, 60})};
  EXPECT_FALSE(Compare(Disc(480), Disc(484), {.edited = disc}).same());
  EXPECT_TRUE(Compare(Disc(480), Disc(484), {.edited = {ToRect({0, 0, 10, 10})}}).same());
  EXPECT_TRUE(Compare(Disc(480), Disc(480) - cv::Scalar(2, 2, 2, 0), {.edited = disc}).same());
  EXPECT_TRUE(Compare(Disc(480), Disc(484), {.color_limit = 100, .edited = disc}).same());
  EXPECT_TRUE(Compare(Disc(480), Disc(484), {.masks = {ToRect({45, 45, 10, 10})}, .edited = disc}).same());
}

TEST(Options, AMaskHidesOnlyWhatItCovers) {
  const Image before = List({"12:00", "total 7"});
  const CompareOptions masked{.masks = {ToRect({-50, -50, 1e9, 80.5})}};
  EXPECT_TRUE(Compare(before, List({"12:59", "total 7"}), masked).same());
  EXPECT_EQ(Compare(before, List({"12:59", "total 8"}), masked).regions_size(), 1);
}

}  // namespace
}  // namespace retake::compare
