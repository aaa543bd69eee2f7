#include <fstream>

#include <turbojpeg.h>

#include "replay/diff/transcode.h"
#include "tests/diff/drawing.h"

namespace retake::diff {
namespace {

// Clouds of colour at several scales, which compress as a photograph does.
Image Photograph(int seed) {
  cv::RNG random(seed);
  cv::Mat_<cv::Vec4f> sum(240, 320, cv::Vec4f(128, 120, 110, 255));
  for (const int size : {3, 9, 27, 81, 240}) {
    cv::Mat_<cv::Vec4f> layer(size, size);
    for (cv::Vec4f& cell : layer) {
      const cv::Vec4f tone(random.uniform(-1.F, 1.F), random.uniform(-1.F, 1.F), random.uniform(-1.F, 1.F), 0);
      cell = cv::Vec4f(1, 1, 1, 0) * random.uniform(-60.F, 60.F) / std::cbrt(size) +
             tone * (120.F / static_cast<float>(size));
    }
    cv::resize(layer, layer, sum.size(), 0, 0, cv::INTER_CUBIC);
    sum += layer;
  }
  return sum;
}

Image Recompressed(const Image& image, int quality) {
  const std::string jpeg =
      Must(Transcode(Must(EncodePng(image)), {.format = ImageFormat::kJpeg, .quality = quality})).data;
  const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
  Image result(image.size());
  EXPECT_EQ(tjDecompress2(decoder.get(), reinterpret_cast<const unsigned char*>(jpeg.data()), jpeg.size(), result.data,
                          0, 0, 0, TJPF_RGBA, 0),
            0);
  return result;
}

TEST(Noise, TwelveEditsShowThroughASecondRasteriser) {
  const std::filesystem::path folder = "tests/diff/rendered";
  std::ifstream pairs(folder / "pairs.tsv");
  int count = 0;
  for (std::string expected, actual, label; pairs >> expected >> actual >> label; ++count) {
    EXPECT_EQ(Must(CompareImages(Contents(folder / expected), Contents(folder / actual))).same(), label == "same")
        << expected << " " << actual;
  }
  EXPECT_EQ(count, 37);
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
  const auto disc = [](int sixteenths) {
    Image large = Blank(1600, 1600);
    cv::circle(large, {800, 800}, sixteenths, kBlue, cv::FILLED);
    cv::resize(large, large, {100, 100}, 0, 0, cv::INTER_AREA);
    return large;
  };
  EXPECT_TRUE(Compare(disc(480), disc(484)).same());
  EXPECT_FALSE(Compare(disc(480), disc(496)).same());
}

TEST(Noise, AHairlineInANewShadeIsAChange) {
  const auto ruled = [](int shade) {
    Image image = Blank();
    image(cv::Rect(10, 50, 40, 1)) = cv::Scalar(shade, shade, shade, 255);
    return image;
  };
  EXPECT_FALSE(Compare(ruled(221), ruled(209)).same());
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

TEST(Noise, ARecompressedPhotographIsTheSame) {
  for (const int quality : {95, 75, 50})
    EXPECT_TRUE(Compare(Photograph(quality), Recompressed(Photograph(quality), quality)).same()) << quality;
}

TEST(Noise, AChangeShowsThroughAPhotographsGrain) {
  const Image photograph = Photograph(1);
  const Image grainy = Recompressed(photograph, 75);
  EXPECT_FALSE(Compare(photograph, Photograph(2)).same());
  EXPECT_FALSE(Compare(photograph, grainy - cv::Scalar(8, 8, 8, 0)).same());

  Image blurred;
  cv::GaussianBlur(grainy, blurred, {}, 3);
  EXPECT_FALSE(Compare(photograph, blurred).same());

  Image before = photograph.clone();
  Image after = grainy.clone();
  Write(before, "38,410", {100, 100}, kWhite);
  Write(after, "38,418", {100, 100}, kWhite);
  EXPECT_FALSE(Compare(before, after).same());
}

TEST(Noise, WhatNobodyCanSeeIsTheSameButTransparencyCounts) {
  EXPECT_TRUE(Compare(Image(8, 8, Pixel(255, 0, 0, 0)), Image(8, 8, Pixel(0, 0, 255, 0))).same());
  EXPECT_FALSE(Compare(Blank(8, 8), Image(8, 8, Pixel(255, 255, 255, 0))).same());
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

TEST(Options, AMaskHidesOnlyWhatItCovers) {
  const Image before = List({"12:00", "total 7"});
  const CompareOptions masked{.masks = {RectOf({-50, -50, 1e9, 80.5})}};
  EXPECT_TRUE(Compare(before, List({"12:59", "total 7"}), masked).same());
  EXPECT_EQ(Compare(before, List({"12:59", "total 8"}), masked).regions_size(), 1);
}

}  // namespace
}  // namespace retake::diff
