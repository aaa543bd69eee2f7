#include "tests/diff/drawing.h"

namespace retake::diff {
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

TEST(Regions, TakeASmallPartAlongWithAMove) {
  const auto pointed = [](int x) {
    Image image = WithButton({x, 40});
    image(cv::Rect(x + 130, 50, 5, 5)) = kInk;
    return image;
  };
  EXPECT_THAT(Lines(pointed(20), pointed(21)), ElementsAre("moved by 1,0: 135x30 at 21,40"));
}

TEST(Regions, ReportAnInsertedOrRemovedRowOnce) {
  const Image few = List({"apples", "bread", "milk 2 l", "tea", "rice 500"});
  const Image more = List({"apples", "bread", "WALNUTS", "milk 2 l", "tea", "rice 500"});
  EXPECT_THAT(Lines(few, more), ElementsAre(MatchesRegex("added [0-9]+x30 at .*")));
  EXPECT_THAT(Lines(more, few), ElementsAre(MatchesRegex("removed [0-9]+x30 at .*")));
}

TEST(Regions, FrameAnInsertedRowFromBorderToBorder) {
  const auto ruled = [](Image list, int count) {
    for (int row = 1; row <= count; ++row) list(cv::Rect(90, 30 * row - 1, 200, 1)) = cv::Scalar(200, 200, 200, 255);
    return list;
  };
  EXPECT_THAT(Lines(ruled(List({"apples", "bread", "tea"}), 3), ruled(List({"apples", "WALNUTS", "bread", "tea"}), 4)),
              ElementsAre("added 200x30 at 90,30"));
}

TEST(Regions, ReportARowOfAFractionalHeightOnce) {
  const auto list = [](std::initializer_list<const char*> words) {
    Image image = Blank(320, 400);
    for (double y = 0; const char* word : words) Write(image, word, {100, static_cast<int>(y += 30.6)});
    return image;
  };
  EXPECT_THAT(Lines(list({"apples", "bread", "milk 2 l", "tea", "rice 500", "figs", "OATS", "jam"}),
                    list({"apples", "WALNUTS", "bread", "milk 2 l", "tea", "rice 500", "figs", "OATS", "jam"})),
              ElementsAre(MatchesRegex("added [0-9]+x3[01] at .*")));
}

TEST(Regions, AlignRowsOverADitheredGround) {
  const auto menu = [](std::initializer_list<const char*> words) {
    Image image(400, 200);
    cv::RNG(1).fill(image, cv::RNG::UNIFORM, cv::Scalar(70, 110, 220, 255), cv::Scalar(72, 112, 222, 256));
    for (int y = 0; const char* word : words) Write(image, word, {20, y += 56}, kWhite);
    image(cv::Rect(10, 56 * static_cast<int>(words.size()) + 20, 180, 1)) = kWhite;
    return image;
  };
  EXPECT_THAT(Lines(menu({"Home", "Pages", "Charts"}), menu({"Home", "UTILITIES", "Pages", "Charts"})),
              ElementsAre(MatchesRegex("added 180x56 at .*")));
}

TEST(Regions, ReportARowOnceThatTookUpSomeEmptySpace) {
  Image before = List({"apples"});
  Image after = List({"apples"});
  after(cv::Rect(100, 30, 100, 32)) = kBlue;
  for (int row = 0; const char* word : {"bread", "milk 2 l", "tea", "rice 500"}) {
    Write(before, word, {100, 62 + 30 * row});
    Write(after, word, {100, 82 + 30 * row++});
  }
  EXPECT_THAT(Lines(before, after), ElementsAre(MatchesRegex("added 100x3[23] at 100,30")));
}

TEST(Regions, IgnoreWhatARowPushedOutOfView) {
  EXPECT_THAT(Lines(List({"apples", "bread", "milk 2 l", "tea", "rice 500"}, 150),
                    List({"apples", "WALNUTS", "bread", "milk 2 l", "tea"}, 150)),
              ElementsAre(StartsWith("added")));
}

TEST(Regions, FindAChangeBelowAnInsertedRow) {
  EXPECT_THAT(Lines(List({"apples", "bread", "milk 2 l", "tea", "rice 500"}),
                    List({"apples", "WALNUTS", "bread", "milk 2 l", "tea", "rice 700"})),
              ElementsAre(StartsWith("added"), MatchesRegex("changed [0-9]+x[0-9]+ at 1[0-9]+,1[56].")));
}

TEST(Regions, TakeStripesThatSwapBelowARowAsPartOfIt) {
  const auto table = [](const std::vector<std::string>& words, int stripe = 238) {
    Image image = Blank();
    for (int row = 0; const std::string& word : words) {
      if (row % 2 == 0) image(cv::Rect(20, 30 * row, 280, 30)) = cv::Scalar(stripe, stripe, stripe, 255);
      Write(image, word, {100, 20 + 30 * row++});
    }
    return image;
  };
  const Image few = table({"apples", "bread", "milk 2 l", "tea", "rice 500", "figs"});
  const std::vector<std::string> more = {"apples", "WALNUTS", "bread", "milk 2 l", "tea", "rice 500", "figs"};
  EXPECT_THAT(Lines(few, table(more)), ElementsAre(MatchesRegex("added 280x30 at 20,.*")));
  EXPECT_THAT(Lines(table(more), few), ElementsAre(MatchesRegex("removed 280x30 at 20,.*")));
  EXPECT_THAT(Lines(few, table({"apples", "WALNUTS", "bread", "milk 2 l", "tea", "rice 700", "figs"})),
              ElementsAre(StartsWith("added"), MatchesRegex("changed [0-9]+x[0-9]+ at 1[0-9]+,1[56].")));
  EXPECT_THAT(Lines(few, table({"apples", "bread", "milk 2 l", "tea", "rice 500", "WALNUTS", "figs"})),
              ElementsAre(MatchesRegex("added 280x30 at 20,.*")));
  EXPECT_THAT(Lines(few, table(more, 224)), ::testing::SizeIs(::testing::Gt(1)));
}

TEST(Regions, AlignRowsBesideASidebarThatStaysPut) {
  Image before = List({"apples", "bread", "milk 2 l", "tea"});
  Image after = List({"WALNUTS", "apples", "bread", "milk 2 l", "tea"});
  for (Image* image : {&before, &after}) {
    for (int row = 0; row < 9; ++row) Write(*image, "Menu " + std::to_string(row), {4, 15 + 23 * row});
  }
  EXPECT_THAT(Lines(before, after), ElementsAre(StartsWith("added")));
}

const std::vector<std::string> kFew = {"apples", "bread", "milk 2 l", "tea", "rice 500", "figs"};
const std::vector<std::string> kMore = {"apples", "WALNUTS", "bread", "milk 2 l", "tea", "rice 500", "figs"};

TEST(Regions, AlignRowsBesideABusyColumnThatStaysPutAboveAFooterThatDoesNot) {
  const auto page = [](const std::vector<std::string>& words) {
    Image image = List(words, 400);
    for (int row = 0; row < 12; ++row) Write(image, "Still " + std::to_string(row * 7919), {200, 15 + 13 * row});
    Write(image, "A footer as wide as both columns", {10, 40 + 30 * static_cast<int>(words.size())});
    return image;
  };
  EXPECT_THAT(Lines(page(kFew), page(kMore)), ElementsAre(MatchesRegex("added [0-9]+x30 at [0-9]+,[23].")));
}

TEST(Regions, LeaveOutAButtonThatFloatsOverTheRows) {
  const auto page = [](const std::vector<std::string>& words) {
    Image image = List(words);
    for (int row = 0; row < std::ssize(words); ++row) Write(image, words[row], {240, 20 + 30 * row});
    cv::circle(image, {205, 130}, 12, kBlue, cv::FILLED, cv::LINE_AA);
    return image;
  };
  EXPECT_THAT(Lines(page(kFew), page(kMore)), ElementsAre(StartsWith("added")));
}

TEST(Regions, LetAPartOfAPushedRowSlipByOneRowUnlessExact) {
  const auto badged = [](const std::vector<std::string>& words, int y, const char* count) {
    Image image = List(words);
    Write(image, count, {150, y}, kBlue);
    return image;
  };
  const Image before = badged(kFew, 110, "3");
  EXPECT_THAT(Lines(before, badged(kMore, 141, "3")), ElementsAre(StartsWith("added")));
  EXPECT_THAT(Lines(before, badged(kMore, 141, "3"), {.exact = true}), ::testing::SizeIs(::testing::Gt(1)));
  EXPECT_THAT(Lines(before, badged(kMore, 143, "3")), ::testing::SizeIs(2));
  EXPECT_THAT(Lines(before, badged(kMore, 141, "8")), ::testing::SizeIs(2));
}

TEST(Regions, FindWhatWentFromBelowAnInsertedRow) {
  Image before = List(kFew);
  Write(before, "x", {150, 110}, kBlue);
  EXPECT_THAT(Lines(before, List(kMore)), ElementsAre(StartsWith("added"), StartsWith("removed")));
}

TEST(Regions, FindAnEditInAnyPushedRowToWhatEachRowRepeats) {
  const auto linked = [](const std::vector<std::string>& words, int odd_row = -1, const cv::Scalar& odd_color = {}) {
    Image image = List(words);
    for (int row = 0; row < std::ssize(words); ++row)
      Write(image, "Edit", {200, 20 + 30 * row}, row == odd_row ? odd_color : kBlue);
    return image;
  };
  for (int row = 2; row < std::ssize(kFew); ++row) {
    SCOPED_TRACE(row);
    EXPECT_THAT(Lines(linked(kFew), linked(kMore, row, kInk)), ::testing::Contains(StartsWith("recolored")));
    EXPECT_THAT(Lines(linked(kFew), linked(kMore, row, kWhite)), ::testing::Contains(StartsWith("removed")));
    EXPECT_THAT(Lines(linked(kFew, row - 1, kWhite), linked(kMore)),
                ElementsAre(StartsWith("added"), StartsWith("added")));
  }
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
}  // namespace retake::diff
