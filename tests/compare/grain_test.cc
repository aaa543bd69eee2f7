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

// As most encoders keep it: one hue for each square of four pixels.
Image WithHalvedHue(const Image& image) {
  cv::Mat sharp;
  cv::cvtColor(image, sharp, cv::COLOR_RGB2YCrCb);
  cv::Mat soft;
  cv::resize(sharp, soft, {}, 0.5, 0.5, cv::INTER_AREA);
  cv::resize(soft, soft, sharp.size());
  cv::mixChannels(sharp, soft, {0, 0});
  Image result;
  cv::cvtColor(soft, result, cv::COLOR_YCrCb2RGB, Pixel::channels);
  return result;
}

TEST(Grain, ARecompressedPhotographIsTheSame) {
  for (const int quality : {95, 75, 50})
    EXPECT_TRUE(Compare(Photograph(quality), Recompressed(Photograph(quality), quality)).same()) << quality;
}

TEST(Grain, AFineTextureThatMovedIsNoGrain) {
  cv::Mat_<uint8_t> levels(240, 330);
  cv::RNG(1).fill(levels, cv::RNG::UNIFORM, 108, 132);
  Image texture;
  cv::cvtColor(levels, texture, cv::COLOR_GRAY2RGBA);
  EXPECT_FALSE(Compare(texture.colRange(0, 320), texture.colRange(7, 327)).same());
  EXPECT_TRUE(Compare(texture, Recompressed(texture, 75)).same());
}

TEST(Grain, AChangeShowsThroughAPhotographsGrain) {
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

// The pictures are of sheet.html beside them: by the CPU, by the GPU, and by the GPU with its edits.
TEST(Grain, ADitheredGradientHidesNoChangeOfHue) {
  const Image plain = Must(DecodePng(Contents("tests/compare/gradients/plain.png")));
  EXPECT_THAT(Lines(plain, Must(DecodePng(Contents("tests/compare/gradients/gpu.png")))), ::testing::IsEmpty());
  EXPECT_THAT(Lines(plain, Must(DecodePng(Contents("tests/compare/gradients/edited.png")))),
              ::testing::AllOf(::testing::SizeIs(12), ::testing::Each(::testing::StartsWith("recolored"))));
}

TEST(Grain, AWordShowsThroughItByItsHueAlone) {
  const Image photograph = Photograph(3);
  Image lettered = Recompressed(photograph, 60);
  PixelSet word = PixelSet::zeros(lettered.size());
  cv::putText(word, "new", {100, 100}, cv::FONT_HERSHEY_SIMPLEX, 0.35, 255);
  cv::add(lettered, cv::Scalar(75, -45, 10, 0), lettered, word);
  EXPECT_THAT(Lines(photograph, lettered), ::testing::ElementsAre(::testing::MatchesRegex(".* at (9|10).,(8|9).")));
}

TEST(Grain, AVividEdgeMayBleedIntoItsGround) {
  Image embers = Photograph(2).mul(cv::Scalar(0.8, 0.2, 0, 1));
  cv::circle(embers, {160, 120}, 30, {0, 0, 0, 255}, 5, cv::LINE_AA);
  cv::circle(embers, {160, 120}, 30, {255, 140, 0, 255}, 2, cv::LINE_AA);
  EXPECT_THAT(Lines(embers, Recompressed(WithHalvedHue(embers), 75)), ::testing::IsEmpty());
}

// The first two are on the photograph, and the last is on the page just below it.
TEST(Grain, ItHidesNoNewHueInWhatThePageDrew) {
  const auto page = [](const Image& photograph, const cv::Scalar& ink) {
    Image image = Blank(320, 280);
    photograph.copyTo(image(Bounds(photograph)));
    image(cv::Rect(40, 40, 80, 5)) = ink;
    cv::rectangle(image, {180, 100, 80, 30}, ink);
    cv::putText(image, "Hill", {40, 256}, cv::FONT_HERSHEY_SIMPLEX, 0.5, ink);
    return image;
  };
  const Image before = page(Photograph(5), kInk);
  const Image grainy = Recompressed(Photograph(5), 70);
  EXPECT_THAT(Lines(before, page(grainy, kInk)), ::testing::IsEmpty());
  EXPECT_THAT(Lines(before, page(grainy, kInk + cv::Scalar(0, 0, 20, 0))),
              ::testing::ElementsAre(::testing::EndsWith("at 40,40"), ::testing::EndsWith("at 180,100"),
                                     ::testing::MatchesRegex(".* at 4.,24.")));
}

// The letters have no level or upright stroke. Some are within the photograph's rim, and the rest in its outskirts.
TEST(Grain, ItHidesNoNewHueInSlantedTextBesideIt) {
  for (const int baseline : {255, 290}) {
    const auto page = [&](const Image& photograph, const cv::Scalar& ink) {
      Image image = Blank(320, 320);
      photograph.copyTo(image(Bounds(photograph)));
      Write(image, "v x w", {40, baseline}, ink);
      return image;
    };
    const Image before = page(Photograph(5), kInk);
    const Image grainy = Recompressed(Photograph(5), 70);
    EXPECT_TRUE(Compare(before, page(grainy, kInk)).same()) << baseline;
    EXPECT_FALSE(Compare(before, page(grainy, kInk + cv::Scalar(0, 0, 24, 0))).same()) << baseline;
  }
}

TEST(Grain, ACaptionsNewColourShowsThroughIt) {
  const auto caption = [](Image image, const cv::Scalar& ink) {
    Write(image, "waves", {100, 100}, ink);
    return image;
  };
  const Image photograph(Photograph(7) / 2 + cv::Scalar(0, 0, 0, 255));
  const Image before = caption(photograph.clone(), kWhite);
  const Image grainy = Recompressed(photograph, 70);
  EXPECT_TRUE(Compare(before, caption(grainy.clone(), kWhite)).same());
  EXPECT_THAT(Lines(before, caption(grainy.clone(), {255, 255, 227, 255})),
              ::testing::ElementsAre(::testing::MatchesRegex("recolored .* at 10.,9.")));
}

TEST(Grain, ItMayShowBetweenTheBarsOfAnIcon) {
  const auto barred = [](Image image) {
    for (int y = 100; y < 130; y += 5) image(cv::Rect(40, y, 240, 2)) = kWhite;
    return image;
  };
  const Image photograph(Photograph(8) / 2 + cv::Scalar(0, 0, 0, 255));
  Image shimmering = Recompressed(photograph, 70);
  for (int x = 100; x < 140; ++x) shimmering(103, x)[0] += 9 + x % 3;
  EXPECT_THAT(Lines(barred(photograph.clone()), barred(shimmering)), ::testing::IsEmpty());
}

TEST(Grain, ADigitAsBrightAsItsGroundShowsThroughIt) {
  const auto label = [](Image image, const std::string& text) {
    Write(image, text, {100, 100}, {215, 105, 0, 255});
    return image;
  };
  const Image before = label(Photograph(4), "38,410");
  const Image grainy = Recompressed(Photograph(4), 75);
  EXPECT_TRUE(Compare(before, label(grainy.clone(), "38,410")).same());
  EXPECT_THAT(Lines(before, label(grainy.clone(), "38,418")),
              ::testing::ElementsAre(::testing::MatchesRegex(".* at 1[34].,(8|9).")));
}

TEST(Grain, ASaturatedColourMayFadeAtItsEdges) {
  for (const auto& [quality, gap] : {std::pair(60, 4), {60, 6}, {60, 9}, {80, 4}}) {
    Image streaked = Photograph(6).mul(cv::Scalar(0.2, 0.3, 0, 1)) + cv::Scalar(0, 0, 255, 0);
    for (int y = 80; y < 140; y += gap) cv::line(streaked, {0, y}, {320, y + 40}, kWhite, 2, cv::LINE_AA);
    EXPECT_THAT(Lines(streaked, Recompressed(streaked, quality)), ::testing::IsEmpty()) << quality << " " << gap;
  }
}

// As where a compressed photograph is enlarged.
TEST(Grain, HuesMaySmearAsFarAsTheNextTile) {
  Image scene(Photograph(2) / 2 + cv::Scalar(0, 120, 140, 255));
  Image(Photograph(3) / 2 + cv::Scalar(150, 30, 80, 255)).colRange(0, 160).copyTo(scene.colRange(0, 160));
  Image smeared = Recompressed(scene, 70);
  cv::Mat edge = smeared.colRange(144, 176);
  cv::GaussianBlur(edge.clone(), edge, {}, 2.5, 0.1);
  EXPECT_THAT(Lines(scene, smeared), ::testing::IsEmpty());
}

TEST(Grain, APointThatBecameACommaShowsThroughIt) {
  Image before = Photograph(2) - cv::Scalar(60, 60, 60, 0);
  Image after = Recompressed(before, 75);
  for (Image* image : {&before, &after}) (*image)(cv::Rect(100, 100, 2, 2)) = kWhite;
  after(cv::Rect(100, 102, 1, 2)) = kWhite;
  EXPECT_THAT(Lines(before, after), ::testing::ElementsAre(::testing::EndsWith("1x2 at 100,102")));
}

TEST(Grain, APhotographMayNotMove) {
  const auto placed = [](const Image& photograph, int x) {
    Image page = Blank();
    cv::Mat disc = cv::Mat::zeros(48, 48, CV_8U);
    cv::circle(disc, {24, 24}, 20, 255, cv::FILLED);
    photograph(Bounds(disc)).copyTo(page(Bounds(disc) + cv::Point(x, 100)), disc);
    return page;
  };
  const Image photograph = Photograph(3) + cv::Scalar(70, 70, 70, 0);
  EXPECT_TRUE(Compare(placed(photograph, 100), placed(Recompressed(photograph, 75), 100)).same());
  EXPECT_FALSE(Compare(placed(photograph, 100), placed(Recompressed(photograph, 75), 101)).same());
}

// Clouds with sharp edges between them.
Image Landscape() {
  Image dark = Photograph(5) - cv::Scalar(50, 50, 50, 0);
  cv::Mat green;
  cv::extractChannel(Photograph(6), green, 1);
  Image(Photograph(7) + cv::Scalar(50, 50, 50, 0)).copyTo(dark, green > 120);
  return dark;
}

TEST(Grain, APhotographMayNotSlipInItsFrameNorLoseItsEdges) {
  const cv::Rect frame(100, 100, 64, 64);
  const Image original = Landscape()(frame);
  const Image grainy = Recompressed(Landscape(), 85);
  EXPECT_TRUE(Compare(original, grainy(frame)).same());
  EXPECT_FALSE(Compare(original, grainy(frame + cv::Point(1, 0))).same());
  Image softer;
  cv::GaussianBlur(grainy, softer, {}, 1.2);
  EXPECT_FALSE(Compare(original, softer(frame)).same());
}

TEST(Grain, HidesNoChangeToAPhotographsBorder) {
  const auto framed = [](const Image& photograph, int shade) {
    const cv::Rect place(99, 99, 42, 42);
    Image page = Blank();
    page(Grown(place, 2)) = cv::Scalar(shade, shade, shade, 255);
    photograph(place).copyTo(page(place));
    return page;
  };
  const Image grainy = Recompressed(Photograph(8), 75);
  EXPECT_TRUE(Compare(framed(Photograph(8), 220), framed(grainy, 220)).same());
  for (const int shade : {204, 211, 212, 213})
    EXPECT_FALSE(Compare(framed(Photograph(8), 220), framed(grainy, shade)).same()) << shade;
}

TEST(Grain, HidesNeitherAHairlineBorderNorAFaintShadowThatWent) {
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
  const Image grainy = Recompressed(Photograph(8), 75);
  EXPECT_TRUE(Compare(before, card(grainy, 20, 9)).same());
  EXPECT_FALSE(Compare(before, card(grainy, 0, 9)).same());
  EXPECT_FALSE(Compare(before, card(grainy, 20, 0)).same());
}

TEST(Grain, AScaledPicturesStraightEdgeMaySpread) {
  const auto page = [](const Image& photograph, int spread) {
    Image image = Blank(360, 240);
    photograph.copyTo(image(Bounds(photograph)));
    image.colRange(320, 324) = kInk;
    image.col(324) -= cv::Scalar(spread, spread, spread, 0);
    image.col(319) = kWhite - cv::Scalar(spread, spread, spread, 0);
    return image;
  };
  EXPECT_THAT(Lines(page(Photograph(8), 0), page(Recompressed(Photograph(8), 75), 7)), ::testing::IsEmpty());
}

TEST(Grain, ASlantedEdgeBesideItMayBeSofter) {
  const auto page = [](const Image& photograph, double softness) {
    Image image = Blank(400, 240);
    for (int y = 0; y < image.rows; ++y) {
      for (int x = 320; x < image.cols; ++x) {
        // The softer disc is also a little larger.
        const double depth = 300 + (softness - 1) / 12 - std::hypot(x - 116, y - 300);
        image(y, x) = Pixel(kWhite + (kInk - kWhite) * std::clamp(0.5 + depth / softness, 0.0, 1.0));
      }
    }
    photograph.copyTo(image(Bounds(photograph)));
    return image;
  };
  EXPECT_THAT(Lines(page(Photograph(8), 1), page(Recompressed(Photograph(8), 75), 1.4)), ::testing::IsEmpty());
}

TEST(Grain, ASpeckMayVanishFromASmoothSky) {
  Image scene(720, 320);
  cv::RNG(1).fill(scene, cv::RNG::UNIFORM, cv::Scalar(200, 220, 240, 255), cv::Scalar(202, 222, 242, 256));
  Photograph(4).copyTo(scene.rowRange(480, 720));
  scene(100, 100) -= Pixel(10, 10, 10, 0);
  EXPECT_TRUE(Compare(scene, Recompressed(scene, 75)).same());
}

TEST(Grain, ASpeckMayVanishFromAnEvenBackdropButNotFromThePage) {
  const auto with_speck = [](int y) {
    Image scene(720, 320, Pixel(50, 50, 50, 255));
    Photograph(4).copyTo(scene.rowRange(480, 720));
    Image grainy = scene.clone();
    Recompressed(Photograph(4), 75).copyTo(grainy.rowRange(480, 720));
    scene(cv::Rect(100, y, 3, 3)) += cv::Scalar(8, 7, 7, 0);
    return Compare(scene, grainy);
  };
  EXPECT_TRUE(with_speck(420).same());
  EXPECT_FALSE(with_speck(100).same());
}

TEST(Grain, IsNotSeenInAPaleIconThatBecameAnother) {
  const auto rings = [](int first) {
    Image large = Blank(640, 640);
    for (int radius = first; radius < 170; radius += 48)
      cv::circle(large, {320, 320}, radius, {215, 215, 215, 255}, 20);
    cv::resize(large, large, {80, 80}, 0, 0, cv::INTER_AREA);
    return large;
  };
  EXPECT_FALSE(Compare(rings(16), rings(40)).same());
}

}  // namespace
}  // namespace retake::compare
