#include "compare/rows/gaps.h"

#include <ranges>
#include <tuple>

#include "compare/noise/noise.h"
#include "compare/norms.h"
#include "compare/rows/grounds.h"
#include "compare/rows/seams.h"

namespace retake::compare {
namespace {

Image ContentOf(const ImagePair& whole, const BandBoxes& gap) {
  return gap.to.empty() ? whole.expected(gap.from) : whole.actual(gap.to);
}

bool IsEmpty(const ImagePair& whole, const BandBoxes& gap) {
  return IsEmptySpace(ContentOf(whole, gap), 2 * kRounding);
}

// Whether a gap goes against the push of those above it.
bool IsCounter(const BandBoxes& gap) { return gap.offset() * gap.growth() < 0; }

// Whether two rows are the same, though they may lie on different stripes.
bool AreSameRow(const Image& row, const Image& other) {
  const cv::Point margin(0, row.rows / 4);
  const int ground = std::min(Distance(row(margin), other(margin)), kMaxGroundStep);
  // No noise is so strong, which is far quicker to tell.
  constexpr int kMostNoise = 128;
  return AreWithin(row, other, kMostNoise) &&
         cv::countNonZero(FindChanges({row, other}, {.color_limit = ground + kRounding})) == 0;
}

// The nearest slide that keeps a gap in both images.
int Feasible(const ImagePair& whole, const BandBoxes& gap, int slide) {
  const int below = std::min(whole.expected.rows - gap.from.br().y, whole.actual.rows - gap.to.br().y);
  return std::clamp(slide, -std::min(gap.from.y, gap.to.y), below);
}

}  // namespace

bool Undoes(const ImagePair& whole, const BandBoxes& later, const BandBoxes& gap) {
  if (later.growth() != -gap.growth()) return false;
  if (AreSameRow(ContentOf(whole, gap), ContentOf(whole, later))) return true;
  if (std::abs(gap.growth()) <= kLineHeight) return false;
  // The two may cut an item at different heights, and one with no border has no exact place to be cut.
  const Image item = ContentOf(whole, gap.Slid(SlideOf(whole, gap)));
  const int middle = SlideOf(whole, later);
  const auto other = [&](int slide) { return ContentOf(whole, later.Slid(Feasible(whole, later, middle + slide))); };
  const cv::Range first_rows(0, std::min(item.rows, 2 * kLineHeight));
  const auto error = [&](int slide) { return SumOfGaps(item.rowRange(first_rows), other(slide).rowRange(first_rows)); };
  return AreSameRow(item, other(std::ranges::min(std::views::iota(-kLineHeight / 2, kLineHeight / 2 + 1), {}, error)));
}

bool PassesBottom(const ImagePair& whole, const BandBoxes& gap) {
  // The few rows that follow a gap at the bottom of the viewport match by chance.
  const int rows_left = whole.actual.rows - gap.to.br().y;
  return IsCounter(gap) && whole.expected.rows == whole.actual.rows &&
         std::abs(gap.growth()) <= std::abs(gap.offset()) + kLineHeight &&
         2 * rows_left < std::abs(gap.offset()) + kLineHeight;
}

bool ClosesSpace(const ImagePair& whole, const BandBoxes& gap) { return IsCounter(gap) && IsEmpty(whole, gap); }

bool Recenters(const ImagePair& whole, const BandBoxes& gap, const BandBoxes& later) {
  // It is half of the later one, but for the blank rows that this may have lost or gained.
  const int rows = std::abs(gap.growth());
  const int later_rows = std::abs(later.growth());
  return gap.growth() * later.growth() < 0 && rows > 2 && rows <= later_rows && later_rows <= 3 * rows &&
         IsEmpty(whole, gap) && !IsEmpty(whole, later);
}

int SlideOf(const ImagePair& whole, const BandBoxes& gap) {
  const auto& [image, box] = gap.to.empty() ? std::tie(whole.expected, gap.from) : std::tie(whole.actual, gap.to);
  return Feasible(whole, gap, SlideToSeam(image.colRange(box.x, box.br().x), {box.y, box.br().y}));
}

}  // namespace retake::compare
