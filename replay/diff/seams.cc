#include "replay/diff/seams.h"

#include "replay/diff/noise.h"

namespace retake::diff {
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
  const auto novelty = [&](int slide) {
    return std::max(Novelty(image, rows.start + slide), Novelty(image, rows.end + slide));
  };
  // The nearest cut in one direction that meets anything.
  const auto stop = [&](int slide, int way) {
    while (std::abs(slide) < std::min(rows.size(), kMaxPadding) && novelty(slide) == 0) slide += way;
    return slide;
  };
  if (novelty(0) > kBorder) return 0;
  // Alignment starts at the first row that changed, so the cut may touch the item's top already.
  const int up = stop(-1, -1);
  const int down = stop(0, 1);
  if (novelty(up) > kBorder) return up;
  return novelty(down) > kBorder ? down : (up + down + 1) / 2;
}

}  // namespace retake::diff
