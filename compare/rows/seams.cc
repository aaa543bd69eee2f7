#include "compare/rows/seams.h"

namespace retake::compare {
namespace {

// The share of a row's pixels that differ from those above. The edge of the image counts as a border.
double Novelty(const Image& image, int y) {
  if (y <= 0 || y >= image.rows) return 1;
  int differing = 0;
  for (int x = 0; x < image.cols; ++x)
    differing += static_cast<int>(Distance(image(y, x), image(y - 1, x)) > kRounding);
  return static_cast<double>(differing) / image.cols;
}

}  // namespace

int SlideToSeam(const Image& image, cv::Range rows) {
  constexpr double kBorder = 0.5;
  constexpr int kMaxPadding = 64;
  constexpr int kMaxBite = 6;
  const auto novelty = [&](int slide) {
    return std::max(Novelty(image, rows.start + slide), Novelty(image, rows.end + slide));
  };
  // The nearest cut in one direction that meets anything.
  const auto stop = [&](int slide, int way) {
    while (std::abs(slide) < std::min(rows.size(), kMaxPadding) && novelty(slide) == 0) slide += way;
    return slide;
  };
  if (novelty(0) > kBorder) return 0;
  // The cut may lie just inside the item: alignment starts at the first row that changed, and items have like tops.
  int start = 0;
  while (start > -kMaxBite && novelty(start - 1) > 0 && novelty(start - 1) <= kBorder) --start;
  if (start == -kMaxBite) start = 0;
  const int up = stop(start - 1, -1);
  const int down = stop(start, 1);
  if (novelty(up) > kBorder) return up;
  return novelty(down) > kBorder ? down : (up + down + 1) / 2;
}

}  // namespace retake::compare
