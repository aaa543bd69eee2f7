#include "tests/compare/drawing.h"

namespace retake::compare {
namespace {

using ::testing::ElementsAre;
using ::testing::MatchesRegex;
using ::testing::StartsWith;

TEST(Rows, ThatCameOrWentAreOneRegion) {
  const Image few = List({"apples", "bread", "milk 2 l", "tea", "rice 500"});
  const Image more = List({"apples", "bread", "WALNUTS", "milk 2 l", "tea", "rice 500"});
  EXPECT_THAT(Lines(few, more), ElementsAre(MatchesRegex("added [0-9]+x30 at .*")));
  EXPECT_THAT(Lines(more, few), ElementsAre(MatchesRegex("removed [0-9]+x30 at .*")));
}

TEST(Rows, AreFramedFromBorderToBorder) {
  const auto ruled = [](Image list, int count) {
    for (int row = 1; row <= count; ++row) list(cv::Rect(90, 30 * row - 1, 200, 1)) = cv::Scalar(200, 200, 200, 255);
    return list;
  };
  EXPECT_THAT(Lines(ruled(List({"apples", "bread", "tea"}), 3), ruled(List({"apples", "WALNUTS", "bread", "tea"}), 4)),
              ElementsAre("added 200x30 at 90,30"));
}

TEST(Rows, OfAFractionalHeightAreOneRegion) {
  const auto list = [](std::initializer_list<const char*> words) {
    Image image = Blank(320, 400);
    for (double y = 0; const char* word : words) Write(image, word, {100, static_cast<int>(y += 30.6)});
    return image;
  };
  EXPECT_THAT(Lines(list({"apples", "bread", "milk 2 l", "tea", "rice 500", "figs", "OATS", "jam"}),
                    list({"apples", "WALNUTS", "bread", "milk 2 l", "tea", "rice 500", "figs", "OATS", "jam"})),
              ElementsAre(MatchesRegex("added [0-9]+x3[01] at .*")));
}

TEST(Rows, AlignOverADitheredGround) {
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

TEST(Rows, ThatTookUpSomeEmptySpaceAreOneRegion) {
  Image before = List({"apples"});
  Image after = List({"apples"});
  after(cv::Rect(100, 30, 100, 32)) = kBlue;
  for (int row = 0; const char* word : {"bread", "milk 2 l", "tea", "rice 500"}) {
    Write(before, word, {100, 62 + 30 * row});
    Write(after, word, {100, 82 + 30 * row++});
  }
  EXPECT_THAT(Lines(before, after), ElementsAre(MatchesRegex("added 100x3[23] at 100,30")));
}

TEST(Rows, ThatWerePushedOutOfViewAreNoChange) {
  EXPECT_THAT(Lines(List({"apples", "bread", "milk 2 l", "tea", "rice 500"}, 150),
                    List({"apples", "WALNUTS", "bread", "milk 2 l", "tea"}, 150)),
              ElementsAre(StartsWith("added")));
}

TEST(Rows, ThatWerePushedShowAChange) {
  EXPECT_THAT(Lines(List({"apples", "bread", "milk 2 l", "tea", "rice 500"}),
                    List({"apples", "WALNUTS", "bread", "milk 2 l", "tea", "rice 700"})),
              ElementsAre(StartsWith("added"), MatchesRegex("changed [0-9]+x[0-9]+ at 1[0-9]+,1[56].")));
}

TEST(Rows, MaySwapTheStripesBelowThem) {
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

TEST(Rows, AlignBesideASidebarThatStaysPut) {
  Image before = List({"apples", "bread", "milk 2 l", "tea"});
  Image after = List({"WALNUTS", "apples", "bread", "milk 2 l", "tea"});
  for (Image* image : {&before, &after}) {
    for (int row = 0; row < 9; ++row) Write(*image, "Menu " + std::to_string(row), {4, 15 + 23 * row});
  }
  EXPECT_THAT(Lines(before, after), ElementsAre(StartsWith("added")));
}

const std::vector<std::string> kFew = {"apples", "bread", "milk 2 l", "tea", "rice 500", "figs"};
const std::vector<std::string> kMore = {"apples", "WALNUTS", "bread", "milk 2 l", "tea", "rice 500", "figs"};

TEST(Rows, AlignBesideABusyColumnThatStaysPutAboveAFooterThatDoesNot) {
  const auto page = [](const std::vector<std::string>& words) {
    Image image = List(words, 400);
    for (int row = 0; row < 12; ++row) Write(image, "Still " + std::to_string(row * 7919), {200, 15 + 13 * row});
    Write(image, "A footer as wide as both columns", {10, 40 + 30 * static_cast<int>(words.size())});
    return image;
  };
  EXPECT_THAT(Lines(page(kFew), page(kMore)), ElementsAre(MatchesRegex("added [0-9]+x30 at [0-9]+,[23].")));
}

TEST(Rows, PassUnderAFloatingButton) {
  const auto page = [](const std::vector<std::string>& words) {
    Image image = List(words);
    for (int row = 0; row < std::ssize(words); ++row) Write(image, words[row], {240, 20 + 30 * row});
    cv::circle(image, {205, 130}, 12, kBlue, cv::FILLED, cv::LINE_AA);
    return image;
  };
  EXPECT_THAT(Lines(page(kFew), page(kMore)), ElementsAre(StartsWith("added")));
}

TEST(Rows, ThatWerePushedMaySlipByAPixelUnlessExact) {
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

TEST(Rows, ThatWerePushedShowWhatWent) {
  Image before = List(kFew);
  Write(before, "x", {150, 110}, kBlue);
  EXPECT_THAT(Lines(before, List(kMore)), ElementsAre(StartsWith("added"), StartsWith("removed")));
}

TEST(Rows, ThatWerePushedShowAnEditToWhatEachRepeats) {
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

TEST(Rows, ThatWerePushedShowWhatWentFromTheFirstOfThem) {
  EXPECT_THAT(Lines(List({"To", "Subject    x", "Body"}), List({"To", "CC", "Subject", "Body"})),
              ElementsAre(StartsWith("added"), StartsWith("removed")));
}

TEST(Rows, PassUnderAFloatingButtonThatIsTallerThanTheyAreAndCastsAShadow) {
  const auto page = [](const std::vector<std::string>& words) {
    Image image = Blank();
    for (int row = 0; row < std::ssize(words); ++row) {
      Write(image, words[row], {20, 20 + 30 * row});
      Write(image, words[row], {250, 20 + 30 * row});
      image(cv::Rect(10, 29 + 30 * row, 300, 1)) = cv::Scalar(200, 200, 200, 255);
    }
    image(cv::Rect(10, 30 * static_cast<int>(words.size()) - 75, 300, 12)) = cv::Scalar(230, 60, 120, 255);
    Image shade = Blank();
    cv::circle(shade, {170, 133}, 40, {200, 200, 200, 255}, cv::FILLED);
    cv::GaussianBlur(shade, shade, {}, 5);
    cv::multiply(image, shade, image, 1. / 255);
    cv::circle(image, {170, 130}, 32, kBlue, cv::FILLED, cv::LINE_AA);
    return image;
  };
  EXPECT_THAT(Lines(page(kFew), page(kMore)), ElementsAre(StartsWith("added")));
  EXPECT_THAT(Lines(page(kMore), page(kFew)), ElementsAre(StartsWith("removed")));
}

// A white card with a line for each word. Gives where it ends.
int DrawCard(Image& image, cv::Point corner, const std::vector<std::string>& words) {
  const cv::Rect card(corner, cv::Size(140, 30 * static_cast<int>(words.size()) + 10));
  image(card) = kWhite;
  for (int row = 0; const std::string& word : words) Write(image, word, corner + cv::Point(10, 24 + 30 * row++));
  return card.br().y;
}

Image Grey() { return Image(400, 320, Pixel(230, 232, 236, 255)); }

TEST(Rows, InACentredCardAreOneRegion) {
  const auto dialog = [](const std::vector<std::string>& words, int rounding = 0) {
    Image image = Grey();
    DrawCard(image, {90, 195 + rounding - 15 * static_cast<int>(words.size())}, words);
    return image;
  };
  EXPECT_THAT(Lines(dialog(kFew), dialog(kMore)), ElementsAre(MatchesRegex("added 140x30 at 90,12.")));
  EXPECT_THAT(Lines(dialog(kFew), dialog(kMore, -1)), ElementsAre(MatchesRegex("added 140x30 at 90,12.")));
  EXPECT_THAT(Lines(dialog(kMore), dialog(kFew)), ElementsAre(MatchesRegex("removed 140x30 at 90,12.")));
}

TEST(Rows, InTheTallerOfTwoCardsLeaveTheOtherOut) {
  const auto page = [](const std::vector<std::string>& words) {
    Image image = Grey();
    DrawCard(image, {10, 10}, {"one", "TWO", "three 3", "four", "FIVE 5", "six"});
    const int end = DrawCard(image, {170, 10}, words);
    for (const int x : {10, 170}) DrawCard(image, {x, end + 10}, {"Below both", "and pushed"});
    return image;
  };
  EXPECT_THAT(Lines(page(kFew), page(kMore)), ElementsAre(MatchesRegex("added [0-9]+x30 at 1[78].,4.")));
  EXPECT_THAT(Lines(page(kMore), page(kFew)), ElementsAre(MatchesRegex("removed [0-9]+x30 at 1[78].,4.")));
}

TEST(Rows, ThatTradedStripesHaveMoved) {
  const auto striped = [](const std::vector<std::string>& words) {
    Image image = Blank(320, 280);
    for (int y = 0; const std::string& word : words) {
      if (y % 80 == 0) image.rowRange(y, y + 40) = cv::Scalar(244, 244, 244, 255);
      Write(image, word, {100, y + 24});
      y += 40;
    }
    return image;
  };
  EXPECT_THAT(Lines(striped({"apples", "some grapes", "BILLS to pay", "OATS"}),
                    striped({"apples", "BILLS to pay", "some grapes", "OATS"})),
              ElementsAre(MatchesRegex("moved by 0,-?40: .*")));
}

TEST(Rows, ThatTradedPlacesHaveMoved) {
  const auto ruled = [](const std::vector<std::string>& words) {
    Image image = Blank(320, 280);
    for (int y = 0; const std::string& word : words) {
      Write(image, word, {100, y + 24});
      image(cv::Rect(20, y += 40, 280, 1)) = cv::Scalar(200, 200, 200, 255);
    }
    return image;
  };
  // Their first and last lines of pixels are at different heights.
  const std::vector<std::string> words = {"apples", "Jam", "ux", "grapes", "OATS"};
  const auto are_moves =
      ::testing::AllOf(::testing::Not(::testing::IsEmpty()), ::testing::Each(MatchesRegex("moved by 0,-?40: .*")));
  for (size_t first = 0; first + 1 < words.size(); ++first) {
    std::vector<std::string> traded = words;
    std::swap(traded[first], traded[first + 1]);
    EXPECT_THAT(Lines(ruled(words), ruled(traded)), are_moves) << first;
  }
  EXPECT_THAT(Lines(ruled(words), ruled({"apples", "grapes", "ux", "Jam", "OATS"})),
              ElementsAre(StartsWith("moved by 0,-80"), StartsWith("moved by 0,80")));
}

}  // namespace
}  // namespace retake::compare
