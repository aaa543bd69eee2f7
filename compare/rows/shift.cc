#include "compare/rows/shift.h"

#include "compare/norms.h"
#include "compare/regions/subpixel.h"
#include "compare/rows/grounds.h"

namespace retake::compare {
namespace {

constexpr int kMaxShift = 256;
// A new digit loses more pixels than this.
constexpr int kMaxLost = 2;

// Whether a cell went by `most` pixels or up to one less. Its ground may differ, as stripes do.
bool CameFrom(const ImagePair& line, cv::Range cell, int most) {
  const cv::Range source = cell - most;
  if (std::min(cell.start, source.start) < kSubpixelMargin ||
      std::max(cell.end, source.end) + kSubpixelMargin + kQuadPixels > line.actual.cols) {
    return false;
  }
  int lost = 0;
  for (int x = 0; x < cell.size() && lost <= kMaxLost; x += kQuadPixels) {
    QuadNumbers lost_in_columns = {};
    for (int y = 0; y < line.actual.rows; ++y) {
      const Pixel* own = &line.actual(y, cell.start);
      const Pixel* other = &line.expected(y, source.start);
      const int ground = std::min(Distance(*own, *other), kMaxGroundStep);
      lost_in_columns -= SubpixelErrors(own + x, other + x) > ground + kClearStep;
    }
    for (int lane = 0; lane < std::min(kQuadPixels, cell.size() - x); ++lane) lost += lost_in_columns[lane];
  }
  return lost <= std::min(kMaxLost, line.actual.rows * cell.size() / 16);
}

// The nearer of `most` and one less. What stayed in place and differs all the same has no shift.
std::optional<int> RoundedShift(const ImagePair& line, cv::Range cell, int most) {
  const auto error = [&](int shift) {
    return SumOfGaps(line.actual.colRange(cell), line.expected.colRange(cell - shift));
  };
  const int shift = error(most) < error(most - 1) ? most : most - 1;
  if (shift != 0) return shift;
  const int64_t lead = error(-1) - error(1);
  if (2 * std::abs(lead) <= error(0)) return std::nullopt;
  return lead > 0 ? 1 : -1;
}

}  // namespace

std::vector<cv::Range> InkedRuns(const Image& line) {
  const int steps = std::max(line.cols - 1, 0);
  std::vector<uint8_t> strongest(steps * sizeof(Pixel));
  for (int y = 0; y < line.rows; ++y) {
    const auto* levels = line.ptr<uint8_t>(y);
    uint8_t* most = strongest.data();
    for (size_t index = 0, end = strongest.size(); index < end; ++index)
      most[index] = std::max(most[index], Gap(levels[index], levels[index + sizeof(Pixel)]));
  }
  std::vector<cv::Range> runs;
  for (int x = 0; x < steps; ++x) {
    if (LargestChannels(LoadOne(&strongest[x * sizeof(Pixel)]))[0] <= kBlurError) continue;
    if (runs.empty() || x >= runs.back().end) runs.emplace_back(x, x);
    runs.back().end = x + 2;
  }
  return runs;
}

std::optional<int> FindShift(const ImagePair& line, cv::Range cell, const std::vector<cv::Range>& sources, int likely) {
  std::vector<int> shifts;
  for (const cv::Range& source : sources) {
    if (std::abs(cell.start - source.start) <= kMaxShift) shifts.push_back(cell.start - source.start);
  }
  std::ranges::stable_sort(shifts, {}, [&](int shift) { return std::abs(shift - likely); });
  for (const int shift : shifts) {
    for (const int most : {shift, shift + 1}) {
      if (CameFrom(line, cell, most)) return RoundedShift(line, cell, most);
    }
  }
  return std::nullopt;
}

}  // namespace retake::compare
