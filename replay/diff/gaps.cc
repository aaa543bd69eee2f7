#include "replay/diff/gaps.h"

#include <tuple>

#include "replay/diff/noise.h"
#include "replay/diff/seams.h"

namespace retake::diff {
namespace {

Image ContentOf(const ImagePair& whole, const BandBoxes& gap) {
  return gap.to.empty() ? whole.expected(gap.from) : whole.actual(gap.to);
}

bool IsEmpty(const ImagePair& whole, const BandBoxes& gap) {
  return IsEmptySpace(ContentOf(whole, gap), 2 * kRounding);
}

// Whether a gap goes against the push of those above it.
bool IsCounter(const BandBoxes& gap) { return gap.offset() * gap.growth() < 0; }

}  // namespace

bool Undoes(const ImagePair& whole, const BandBoxes& later, const BandBoxes& gap) {
  if (later.growth() != -gap.growth()) return false;
  const auto are_alike = [&](int slide, int later_slide) {
    const ImagePair contents{ContentOf(whole, gap.Slid(slide)), ContentOf(whole, later.Slid(later_slide))};
    // Noise is slight on average, which is far quicker to tell.
    const auto levels = static_cast<double>(contents.actual.total() * sizeof(Pixel));
    return cv::norm(contents.expected, contents.actual, cv::NORM_L1) <= kRounding * levels &&
           cv::countNonZero(FindChanges(contents, {})) == 0;
  };
  // The two may cut an item at different heights.
  return are_alike(0, 0) ||
         (std::abs(gap.growth()) > kLineHeight && are_alike(SlideOf(whole, gap), SlideOf(whole, later)));
}

bool PassesBottom(const ImagePair& whole, const BandBoxes& gap) {
  // The few rows that follow a gap at the bottom of the viewport match by chance.
  const int rows_left = whole.actual.rows - gap.to.br().y;
  return IsCounter(gap) && whole.expected.rows == whole.actual.rows &&
         2 * rows_left < std::abs(gap.offset()) + kLineHeight;
}

bool ClosesSpace(const ImagePair& whole, const BandBoxes& gap) { return IsCounter(gap) && IsEmpty(whole, gap); }

bool Recenters(const ImagePair& whole, const BandBoxes& gap, const BandBoxes& later) {
  // Either may have been rounded to whole rows.
  constexpr int kSlack = 2;
  return std::abs(gap.growth()) > kSlack && std::abs(2 * gap.growth() + later.growth()) <= kSlack &&
         IsEmpty(whole, gap);
}

int SlideOf(const ImagePair& whole, const BandBoxes& gap) {
  const auto& [image, box] = gap.to.empty() ? std::tie(whole.expected, gap.from) : std::tie(whole.actual, gap.to);
  const int below = std::min(whole.expected.rows - gap.from.br().y, whole.actual.rows - gap.to.br().y);
  return std::clamp(SlideToSeam(image.colRange(box.x, box.br().x), {box.y, box.br().y}),
                    -std::min(gap.from.y, gap.to.y), below);
}

}  // namespace retake::diff
