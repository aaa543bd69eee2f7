// Each rule of the noise model finds its kind of change, and is named in the region.

#include <set>

#include "tests/compare/drawing.h"

namespace retake::compare {
namespace {

using Names = std::vector<std::string>;

// Those of the one region.
Names Rules(const Image& expected, const Image& actual, const CompareOptions& options = {}) {
  const v1::Comparison comparison = Compare(expected, actual, options);
  if (comparison.regions_size() != 1) return DescribeComparison(comparison);
  return {comparison.regions(0).rules().begin(), comparison.regions(0).rules().end()};
}

// Those for one cell of a sheet, which the CPU drew before its edit and the GPU after it.
Names RulesInCell(const std::string& sheet, int row, int column) {
  const auto cell = [&](const char* name) {
    return Must(DecodePng(Contents("tests/compare/" + sheet + name)))({96 * column, 48 * row, 96, 48}).clone();
  };
  const v1::Comparison comparison = Compare(cell("/plain.png"), cell("/edited.png"));
  std::set<std::string> names;
  for (const v1::Region& region : comparison.regions()) names.insert(region.rules().begin(), region.rules().end());
  return {names.begin(), names.end()};
}

Image WithBox(Image image, const cv::Rect& box, int level) {
  image(box) = cv::Scalar(level, level, level, 255);
  return image;
}

TEST(Rules, Exact) { EXPECT_EQ(Rules(Blank(), WithBox(Blank(), {9, 9, 1, 1}, 254), {.exact = true}), Names{"exact"}); }

TEST(Rules, Edited) { EXPECT_EQ(Rules(Disc(480), Disc(484), {.edited = {ToRect({20, 20, 60, 60})}}), Names{"edited"}); }

TEST(Rules, Fill) { EXPECT_EQ(Rules(Blank(), Blank() - cv::Scalar(3, 3, 3, 0)), Names{"fill"}); }

TEST(Rules, NoEdge) { EXPECT_EQ(Rules(Blank(), WithBox(Blank(), {9, 9, 20, 20}, 235)), Names{"no-edge"}); }

TEST(Rules, Line) {
  const auto bordered = [](int level) {
    return WithBox(WithBox(Blank(), {20, 20, 60, 30}, 30), {20, 20, 60, 1}, level);
  };
  EXPECT_EQ(Rules(bordered(140), bordered(152)), Names{"line"});
}

TEST(Rules, Shadow) { EXPECT_EQ(RulesInCell("faint", 0, 0), Names{"shadow"}); }

TEST(Rules, Corner) { EXPECT_EQ(RulesInCell("boxes", 1, 3), Names{"corner"}); }

TEST(Rules, Glyph) { EXPECT_EQ(RulesInCell("specimens", 2, 0), Names{"glyph"}); }

TEST(Rules, Shade) { EXPECT_EQ(RulesInCell("boxes", 2, 0), Names{"shade"}); }

TEST(Rules, Weight) { EXPECT_EQ(RulesInCell("boxes", 3, 0), Names{"weight"}); }

// The disc's rim takes on a green that neither the disc nor its ground has.
TEST(Rules, Hue) {
  Image fringed = Disc(480);
  for (Pixel& pixel : fringed) {
    if (pixel[0] > 40 && pixel[0] < 230) pixel += Pixel(0, 14, 0, 0);
  }
  const cv::Rect quarter(50, 50, 50, 50);
  EXPECT_EQ(Rules(Disc(480)(quarter).clone(), fringed(quarter).clone()), Names{"hue"});
}

TEST(Rules, Ink) { EXPECT_EQ(Rules(CheckMark({51, 65, 85, 255}, 255), CheckMark({45, 57, 75, 255}, 4)), Names{"ink"}); }

// Along a black bar, pixels trade most of its contrast, as many one way as the other.
TEST(Rules, Suspects) {
  const auto ragged = [](int first) {
    Image image = WithBox(Blank(), {20, 20, 60, 10}, 0);
    for (int x = 0; x < 60; ++x) WithBox(image, {20 + x, 30, 1, 1}, (x + first) % 2 == 0 ? 30 : 220);
    return image;
  };
  EXPECT_EQ(Rules(ragged(0), ragged(1)), Names{"suspects"});
}

TEST(Rules, OneRasteriser) {
  const auto page = [](int radius) {
    Image image = List(std::vector<std::string>(8, "apples, bread and milk"));
    Disc(radius).copyTo(image(cv::Rect(0, 0, 100, 100)));
    return image;
  };
  EXPECT_EQ(Rules(page(480), page(483)), Names{"one-rasteriser"});
}

// Alone, the pixel on the bar's edge is noise.
TEST(Rules, ADifferenceThatAdjoinsAChangeOrIsSurroundedByOneIsAPartOfIt) {
  const Image bar = WithBox(Blank(), {20, 20, 60, 10}, 0);
  const auto frayed = [&] { return WithBox(bar.clone(), {40, 30, 1, 1}, 225); };
  EXPECT_TRUE(Compare(bar, frayed()).same());
  EXPECT_THAT(Lines(bar, WithBox(frayed(), {40, 31, 1, 1}, 0)),
              ::testing::ElementsAre(::testing::EndsWith("1x2 at 40,30")));
  EXPECT_THAT(Lines(bar, WithBox(frayed(), {40, 33, 2, 1}, 0)),
              ::testing::ElementsAre(::testing::EndsWith("2x4 at 40,30")));
}

TEST(Rules, TheOneWithTheMostPixelsComesFirst) {
  const auto boxes = [](int left, int right) {
    return WithBox(WithBox(Blank(), {20, 20, 200, 200}, left), {224, 20, 8, 8}, right);
  };
  EXPECT_EQ(Rules(Blank(), boxes(252, 200)), (Names{"fill", "no-edge"}));
  EXPECT_EQ(Rules(Blank(), boxes(200, 252)), (Names{"no-edge", "fill"}));
}

TEST(Rules, NoneIsNamedForWhatOnlyOneImageHas) { EXPECT_EQ(Rules(Blank(40, 40), Blank(50, 40)), Names{}); }

}  // namespace
}  // namespace retake::compare
