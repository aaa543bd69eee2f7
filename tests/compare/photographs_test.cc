// A photograph is all edges, which must not hide a change on it or beside it.

#include <turbojpeg.h>

#include "image/transcode.h"
#include "tests/compare/drawing.h"

namespace retake::compare {
namespace {

// Clouds of colour at several scales, which compress as a photograph does.
Image Photograph(int seed) {
  cv::RNG random(seed);
  cv::Mat_<cv::Vec4f> sum(240, 320, cv::Vec4f(128, 120, 110, 255));
  for (const int size : {3, 9, 27, 81, 240}) {
    cv::Mat_<cv::Vec4f> layer(size, size);
    for (cv::Vec4f& cell : layer) {
      cv::Vec4f tone;
      for (const int channel : {2, 1, 0}) tone[channel] = random.uniform(-1.F, 1.F);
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

TEST(Photographs, RecompressingOneIsAChangeUnlessTheColorLimitAllowsIt) {
  const Image recompressed = Recompressed(Photograph(1), 50);
  EXPECT_FALSE(Compare(Photograph(1), recompressed).same());
  EXPECT_TRUE(Compare(Photograph(1), recompressed, {.color_limit = 48}).same());
}

TEST(Photographs, AFineTextureMayNotMove) {
  cv::Mat_<uint8_t> levels(240, 330);
  cv::RNG(1).fill(levels, cv::RNG::UNIFORM, 108, 132);
  Image texture;
  cv::cvtColor(levels, texture, cv::COLOR_GRAY2RGBA);
  EXPECT_FALSE(Compare(texture.colRange(0, 320), texture.colRange(7, 327)).same());
}

TEST(Photographs, OneMayNotBeReplacedDimmedBlurredOrRelabelled) {
  const Image photograph = Photograph(1);
  EXPECT_FALSE(Compare(photograph, Photograph(2)).same());
  EXPECT_FALSE(Compare(photograph, photograph - cv::Scalar(8, 8, 8, 0)).same());

  Image blurred;
  cv::GaussianBlur(photograph, blurred, {}, 3);
  EXPECT_FALSE(Compare(photograph, blurred).same());

  Image before = photograph.clone();
  Image after = photograph.clone();
  Write(before, "38,410", {100, 100}, kWhite);
  Write(after, "38,418", {100, 100}, kWhite);
  EXPECT_FALSE(Compare(before, after).same());
}

TEST(Photographs, AWordShowsOnOneByItsHueAlone) {
  const Image photograph = Photograph(3);
  Image lettered = photograph.clone();
  PixelSet word = PixelSet::zeros(lettered.size());
  cv::putText(word, "new", {100, 100}, cv::FONT_HERSHEY_SIMPLEX, 0.35, 255);
  cv::add(lettered, cv::Scalar(75, -45, 10, 0), lettered, word);
  EXPECT_THAT(Lines(photograph, lettered), ::testing::ElementsAre(::testing::MatchesRegex(".* at (9|10).,(8|9).")));
}

// The first two are on the photograph, and the last is on the page just below it.
TEST(Photographs, OneHidesNoNewHueInWhatThePageDrew) {
  const auto page = [](const Image& photograph, const cv::Scalar& ink) {
    Image image = Blank(320, 280);
    photograph.copyTo(image(Bounds(photograph)));
    image(cv::Rect(40, 40, 80, 5)) = ink;
    cv::rectangle(image, {180, 100, 80, 30}, ink);
    cv::putText(image, "Hill", {40, 256}, cv::FONT_HERSHEY_SIMPLEX, 0.5, ink);
    return image;
  };
  const Image before = page(Photograph(5), kInk);
  const Image photograph = Photograph(5);
  EXPECT_THAT(Lines(before, page(photograph, kInk + cv::Scalar(0, 0, 20, 0))),
              ::testing::ElementsAre(::testing::EndsWith("at 40,40"), ::testing::EndsWith("at 180,100"),
                                     ::testing::MatchesRegex(".* at 4.,24.")));
}

// The letters have no level or upright stroke.
TEST(Photographs, OneHidesNoNewHueInSlantedTextBesideIt) {
  for (const int baseline : {255, 290}) {
    const auto page = [&](const Image& photograph, const cv::Scalar& ink) {
      Image image = Blank(320, 320);
      photograph.copyTo(image(Bounds(photograph)));
      Write(image, "v x w", {40, baseline}, ink);
      return image;
    };
    const Image before = page(Photograph(5), kInk);
    const Image photograph = Photograph(5);
    EXPECT_FALSE(Compare(before, page(photograph, kInk + cv::Scalar(0, 0, 24, 0))).same()) << baseline;
  }
}

TEST(Photographs, ACaptionsNewColourShowsOnOne) {
  const auto caption = [](Image image, const cv::Scalar& ink) {
    Write(image, "waves", {100, 100}, ink);
    return image;
  };
  const Image photograph(Photograph(7) / 2 + cv::Scalar(0, 0, 0, 255));
  const Image before = caption(photograph.clone(), kWhite);
  EXPECT_THAT(Lines(before, caption(photograph.clone(), {255, 255, 227, 255})),
              ::testing::ElementsAre(::testing::MatchesRegex("recolored .* at 10.,9.")));
}

TEST(Photographs, ADigitAsBrightAsItsGroundShowsOnOne) {
  const auto label = [](Image image, const std::string& text) {
    Write(image, text, {100, 100}, {215, 105, 0, 255});
    return image;
  };
  const Image before = label(Photograph(4), "38,410");
  const Image photograph = Photograph(4);
  EXPECT_THAT(Lines(before, label(photograph.clone(), "38,418")),
              ::testing::ElementsAre(::testing::MatchesRegex(".* at 1[34].,(8|9).")));
}

TEST(Photographs, APointThatBecameACommaShowsOnOne) {
  Image before = Photograph(2) - cv::Scalar(60, 60, 60, 0);
  Image after = before.clone();
  for (Image* image : {&before, &after}) (*image)(cv::Rect(100, 100, 2, 2)) = kWhite;
  after(cv::Rect(100, 102, 1, 2)) = kWhite;
  EXPECT_THAT(Lines(before, after), ::testing::ElementsAre(::testing::EndsWith("1x2 at 100,102")));
}

TEST(Photographs, APhotographMayNotMove) {
  const auto placed = [](const Image& photograph, int x) {
    Image page = Blank();
    cv::Mat disc = cv::Mat::zeros(48, 48, CV_8U);
    cv::circle(disc, {24, 24}, 20, 255, cv::FILLED);
    photograph(Bounds(disc)).copyTo(page(Bounds(disc) + cv::Point(x, 100)), disc);
    return page;
  };
  const Image photograph = Photograph(3) + cv::Scalar(70, 70, 70, 0);
  EXPECT_FALSE(Compare(placed(photograph, 100), placed(photograph, 101)).same());
}

// Clouds with sharp edges between them.
Image Landscape() {
  Image dark = Photograph(5) - cv::Scalar(50, 50, 50, 0);
  cv::Mat green;
  cv::extractChannel(Photograph(6), green, 1);
  Image(Photograph(7) + cv::Scalar(50, 50, 50, 0)).copyTo(dark, green > 120);
  return dark;
}

TEST(Photographs, APhotographMayNotSlipInItsFrameNorLoseItsEdges) {
  const cv::Rect frame(100, 100, 64, 64);
  const Image original = Landscape()(frame);
  const Image photograph = Landscape();
  EXPECT_FALSE(Compare(original, photograph(frame + cv::Point(1, 0))).same());
  Image softer;
  cv::GaussianBlur(photograph, softer, {}, 1.2);
  EXPECT_FALSE(Compare(original, softer(frame)).same());
}

TEST(Photographs, OneHidesNoChangeToItsBorder) {
  const auto framed = [](const Image& photograph, int shade) {
    const cv::Rect place(99, 99, 42, 42);
    Image page = Blank();
    page(Grown(place, 2)) = cv::Scalar(shade, shade, shade, 255);
    photograph(place).copyTo(page(place));
    return page;
  };
  const Image photograph = Photograph(8);
  for (const int shade : {204, 211, 212, 213})
    EXPECT_FALSE(Compare(framed(Photograph(8), 220), framed(photograph, shade)).same()) << shade;
}

TEST(Photographs, OneHidesNeitherAHairlineBorderNorAFaintShadowThatWent) {
  const auto card = [](const Image& photograph, int border, int shadow) {
    const cv::Rect place(99, 99, 90, 42);
    Image page = Blank();
    page(cv::Rect(98, 142, 92, 1)) -= cv::Scalar(shadow, shadow, shadow, 0);
    page(cv::Rect(98, 143, 92, 1)) -= cv::Scalar(shadow, shadow, shadow, 0) / 3.0;
    page(Grown(place, 1)) -= cv::Scalar(border, border, border, 0);
    photograph(place).copyTo(page(place));
    return page;
  };
  const Image before = card(Photograph(8), 20, 9);
  const Image photograph = Photograph(8);
  EXPECT_FALSE(Compare(before, card(photograph, 0, 9)).same());
  EXPECT_FALSE(Compare(before, card(photograph, 20, 0)).same());
}

}  // namespace
}  // namespace retake::compare
