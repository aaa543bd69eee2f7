#include "compare/norms.h"

namespace retake::compare {

bool AreWithin(const Image& a, const Image& b, int tolerance) {
  for (int y = 0; y < a.rows; ++y) {
    const uint8_t* own = a.ptr(y);
    const uint8_t* other = b.ptr(y);
    uint8_t widest = 0;
    for (size_t index = 0, end = a.cols * sizeof(Pixel); index < end; ++index)
      widest = std::max(widest, Gap(own[index], other[index]));
    if (widest > tolerance) return false;
  }
  return true;
}

int64_t SumOfGaps(const Image& a, const Image& b) {
  // Only a sum of 32 bits vectorises well.
  constexpr size_t kStretch = 1 << 20;
  const size_t length = a.cols * sizeof(Pixel);
  int64_t total = 0;
  for (int y = 0; y < a.rows; ++y) {
    const uint8_t* own = a.ptr(y);
    const uint8_t* other = b.ptr(y);
    for (size_t first = 0; first < length; first += kStretch) {
      int sum = 0;
      for (size_t index = first; index < std::min(first + kStretch, length); ++index)
        sum += std::abs(own[index] - other[index]);
      total += sum;
    }
  }
  return total;
}

void MarkBeyond(int limit, const Pixel* expected, const Pixel* actual, std::span<uint8_t> marks) {
  std::vector<uint32_t> excess(marks.size());
  const auto* before = reinterpret_cast<const uint8_t*>(expected);
  const auto* after = reinterpret_cast<const uint8_t*>(actual);
  auto* levels = reinterpret_cast<uint8_t*>(excess.data());
  const auto most = cv::saturate_cast<uint8_t>(limit);
  for (size_t index = 0; index < marks.size() * sizeof(Pixel); ++index)
    levels[index] = std::max(Gap(before[index], after[index]), most) - most;
  std::ranges::transform(excess, marks.begin(), [](uint32_t pixel) { return pixel != 0 ? 255 : 0; });
}

}  // namespace retake::compare
