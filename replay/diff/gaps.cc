#include "replay/diff/gaps.h"

#include <tuple>

#include "replay/diff/noise.h"
#include "replay/diff/seams.h"

namespace retake::diff {
namespace {

bool AreAlike(const Image& a, const Image& b) {
  return a.size() == b.size() && cv::norm(a, b, cv::NORM_INF) <= 2 * kRounding;
}

Image ContentOf(const ImagePair& whole, const BandBoxes& gap) {
  return gap.to.empty() ? whole.expected(gap.from) : whole.actual(gap.to);
}

// Whether a gap goes against the push of those above it.
bool IsCounter(const BandBoxes& gap) { return gap.offset() * gap.growth() < 0; }

}  // namespace

bool Undoes(const ImagePair& whole, const BandBoxes& later, const BandBoxes& gap) {
  return later.growth() == -gap.growth() && AreAlike(ContentOf(whole, later), ContentOf(whole, gap));
}

bool PassesBottom(const ImagePair& whole, const BandBoxes& gap) {
  // The few rows that follow a gap at the bottom of the viewport match by chance.
  const int rows_left = whole.actual.rows - gap.to.br().y;
  return IsCounter(gap) && whole.expected.rows == whole.actual.rows && gap.offset() + gap.growth() == 0 &&
         2 * rows_left < std::abs(gap.growth()) + kLineHeight;
}

bool ClosesSpace(const ImagePair& whole, const BandBoxes& gap) {
  if (!IsCounter(gap)) return false;
  const Image rows = ContentOf(whole, gap);
  return rows.rows == 1 || AreAlike(rows.rowRange(1, rows.rows), rows.rowRange(0, rows.rows - 1));
}

int SlideOf(const ImagePair& whole, const BandBoxes& gap) {
  const auto& [image, box] = gap.to.empty() ? std::tie(whole.expected, gap.from) : std::tie(whole.actual, gap.to);
  const int below = std::min(whole.expected.rows - gap.from.br().y, whole.actual.rows - gap.to.br().y);
  return std::clamp(SlideToSeam(image.colRange(box.x, box.br().x), {box.y, box.br().y}),
                    -std::min(gap.from.y, gap.to.y), below);
}

}  // namespace retake::diff
