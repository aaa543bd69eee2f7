// What an inserted row pushes aside is no change, and hides none.

#include "compare/noise/noise.h"
#include "compare/rows/cells.h"
#include "tests/compare/drawing.h"

namespace retake::compare {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::MatchesRegex;
using ::testing::StartsWith;
using Words = std::vector<std::string>;

const Words kFive = {"apples", "bread", "milk 2 l", "tea", "rice 500"};
const Words kSix = {"apples", "WALNUTS", "bread", "milk 2 l", "tea", "rice 500"};
const Words kSixEdited = {"apples", "WALNUTS", "bread", "milk 2 l", "tea", "rice 800"};
const cv::Scalar kRule(200, 200, 200, 255);

TEST(Pushes, MayCrossAGradient) {
  const auto menu = [](const Words& words) {
    Image image(400, 240);
    for (int y = 0; y < image.rows; ++y) image.row(y) = cv::Scalar(60 + y * 0.4, 20, 220 - y * 0.3, 255);
    for (int y = 0; const std::string& word : words) Write(image, word, {20, y += 50}, kWhite);
    return image;
  };
  EXPECT_THAT(Lines(menu(kFive), menu(kSix)), ElementsAre(MatchesRegex("added [0-9]+x50 at .*")));
  EXPECT_THAT(Lines(menu(kSix), menu(kFive)), ElementsAre(MatchesRegex("removed [0-9]+x50 at .*")));
  EXPECT_THAT(Lines(menu(kFive), menu(kSixEdited)), ElementsAre(StartsWith("added"), StartsWith("changed")));
}

// Rules are rounded to whole pixels apart from the text above them.
Image Fractional(const Words& words, double pitch) {
  Image image = Blank();
  for (int row = 0; const std::string& word : words) {
    Write(image, word, {100, 20 + static_cast<int>(row * pitch)});
    image(cv::Rect(20, 25 + cvRound(row++ * pitch), 280, 1)) = kRule;
  }
  return image;
}

TEST(Pushes, ByAFractionHideNoEditBesideARuleThatSlipped) {
  for (const double pitch : {30.2, 30.4, 30.5, 30.6, 30.8}) {
    SCOPED_TRACE(pitch);
    EXPECT_THAT(Lines(Fractional(kFive, pitch), Fractional(kSix, pitch)), ElementsAre(StartsWith("added")));
    EXPECT_THAT(Lines(Fractional(kFive, pitch), Fractional(kSixEdited, pitch)),
                ElementsAre(StartsWith("added"), MatchesRegex("changed [0-9]+x[0-9]+ at 13.,1[56].")));
  }
}

TEST(Pushes, DoNotTakeARuleThatThickenedForOneThatSlipped) {
  Image thickened = Fractional(kSix, 30);
  thickened(cv::Rect(20, 146, 280, 1)) = kRule;
  EXPECT_THAT(Lines(Fractional(kFive, 30), thickened), ElementsAre(StartsWith("added"), EndsWith("280x1 at 20,146")));
}

// The list ends at row `clip`, and a caption follows.
Image Clipped(const Words& words, int clip) {
  Image image = List(words, 400);
  image.rowRange(clip, image.rows) = kWhite;
  Write(image, "Below the box", {100, 250});
  return image;
}

TEST(Pushes, MayEndWhereABoxCutsThroughALine) {
  for (const int clip : {136, 138}) {
    SCOPED_TRACE(clip);
    const Words full = {"apples", "bread", "milk 2 l", "Hill Bill", "Mill Hall"};
    const Words pushed = {"apples", "WALNUTS", "bread", "milk 2 l", "Hill Bill"};
    EXPECT_THAT(Lines(Clipped(full, clip), Clipped(pushed, clip)), ElementsAre(StartsWith("added")));
    EXPECT_THAT(Lines(Clipped(pushed, clip), Clipped(full, clip)), ElementsAre(StartsWith("removed")));
  }
}

TEST(Pushes, MayEndUnderAFooter) {
  const auto page = [](const Words& words) {
    Image image = List(words, 200);
    image.rowRange(146, image.rows) = kInk;
    Write(image, "Fixed", {100, 180}, kWhite);
    return image;
  };
  EXPECT_THAT(Lines(page(kFive), page(kSix)), ElementsAre(StartsWith("added")));
  EXPECT_THAT(Lines(page(kSix), page(kFive)), ElementsAre(StartsWith("removed")));
}

TEST(Pushes, DoNotAccountForAWholeRowThatWent) {
  for (int gone = 4; gone < std::ssize(kSix); ++gone) {
    Words words = kSix;
    words.erase(words.begin() + gone);
    EXPECT_THAT(Lines(List(kFive, 400), List(words, 400)), ElementsAre(StartsWith("added"), StartsWith("removed")));
  }
}

TEST(Pushes, HideNoEditBesideAColumnThatStaysPut) {
  const auto page = [](const Words& words, const cv::Scalar& last) {
    Image image = List(words, 300);
    Write(image, "Total", {100, 20 + 30 * static_cast<int>(words.size())}, last);
    for (int y = 0; y < 280; y += 23) image(cv::Rect(84, y, 10, 12)) = kInk;
    Write(image, "A footer as wide as both", {10, 100 + 30 * static_cast<int>(words.size())});
    return image;
  };
  EXPECT_THAT(Lines(page(kFive, kInk), page(kSix, kBlue)),
              Contains(MatchesRegex("(recolored|changed) .* at 10.,1[89].")));
}

// The second and the third column start at these places, which may be fractions.
Image Table(const Words& words, double second, double third) {
  Image table = Blank(480, 280);
  const auto column = [&](double x, const auto& text_of) {
    Image cells = Blank(480, 280);
    for (int y = -10; const std::string& word : words) Write(cells, text_of(word), {0, y += 30});
    cv::warpAffine(cells, cells, cv::Matx23d(1, 0, x, 0, 1, 0), cells.size(), cv::INTER_LINEAR, cv::BORDER_CONSTANT,
                   kWhite);
    table = cv::min(cv::Mat(table), cv::Mat(cells));
  };
  column(20, [](const std::string& word) { return word.substr(0, 4); });
  column(second, [](const std::string& word) { return word; });
  column(third, [](const std::string& word) { return std::to_string(word[0] * 7919 + word[1]); });
  Write(table, "This stays in its place", {20, 30 + 30 * static_cast<int>(words.size())});
  return table;
}

TEST(Pushes, ShiftEachColumnOfATableOnce) {
  for (const auto& [second, third] : {std::pair(153., 237.), {225., 330.}, {127.25, 241.75}, {95.75, 190.25}}) {
    SCOPED_TRACE(second);
    const auto moved = [](double dx) { return StartsWith("moved by " + std::to_string(std::lround(dx)) + ",0"); };
    EXPECT_THAT(Lines(Table(kFive, 120, 220), Table(kSix, second, third)),
                ElementsAre(moved(second - 120), moved(third - 220), MatchesRegex("added [0-9]+x30 at .*")));
  }
}

TEST(Pushes, HideNoEditInAColumnThatShifted) {
  EXPECT_THAT(Lines(Table(kFive, 120, 220), Table(kSixEdited, 153.25, 237)),
              Contains(MatchesRegex("changed [0-9]+x[0-9]+ at 1[5-9].,1[56].")));
}

TEST(Pushes, AlignRowsInWhichEverythingShifted) {
  const auto right_part = [](const Image& table) { return table(cv::Rect(90, 0, 390, 165)); };
  EXPECT_THAT(Lines(right_part(Table(kSixEdited, 120, 220)), right_part(Table(kFive, 165, 290))),
              Contains(MatchesRegex("removed [0-9]+x30 at [0-9]+,[23].")));
}

TEST(Pushes, AreNotSeenInAWordThatTwoLinesShare) {
  const auto starts_shifted = [](const char* rest) {
    Image before = Blank();
    Image after = Blank();
    Write(before, "Same", {20, 20});
    Write(after, "Same", {31, 20});
    Write(after, rest, {100, 20});
    return StartsWithShiftedCell({before, after}, FindChanges({before, after}, {}), Bounds(after));
  };
  EXPECT_TRUE(starts_shifted(""));
  EXPECT_FALSE(starts_shifted("and many other words"));
}

}  // namespace
}  // namespace retake::compare
