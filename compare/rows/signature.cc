#include "compare/rows/signature.h"

namespace retake::compare {
namespace {

constexpr int kStrips = Signature::kStrips;
// Strips whose sums are this close are alike.
constexpr int kStripNoise = 12;

// What is left of a step in one channel once dithering is allowed for. One instruction adds up such differences.
int PastDithering(uint8_t step) {
  const uint8_t dither = step < kRounding ? step : kRounding;
  return std::abs(step - dither);
}

// The sum of the steps from each of so many pixels to the one on its left and the one above.
int SumOfSteps(const Pixel* stretch, const Pixel* above, int count) {
  const auto* own = reinterpret_cast<const uint8_t*>(stretch);
  const auto* left = reinterpret_cast<const uint8_t*>(stretch - 1);
  const auto* up = reinterpret_cast<const uint8_t*>(above);
  int across = 0;
  int down = 0;
  for (size_t index = 0; index < count * sizeof(Pixel); ++index) {
    across += PastDithering(Gap(own[index], left[index]));
    down += PastDithering(Gap(own[index], up[index]));
  }
  return across + down;
}

// The sum of the steps down from so many pixels to as many others.
int SumOfFalls(const Pixel* from, const Pixel* to, int count) {
  const auto* high = reinterpret_cast<const uint8_t*>(from);
  const auto* low = reinterpret_cast<const uint8_t*>(to);
  int sum = 0;
  for (size_t index = 0; index < count * sizeof(Pixel); ++index) {
    const uint8_t floor = low[index] < high[index] ? low[index] : high[index];
    sum += PastDithering(Gap(high[index], floor));
  }
  return sum;
}

// `sign` takes a row's second pixel, the one above that, and the signature to fill in.
template <typename Sign>
std::vector<Signature> SignRows(const Image& image, Sign sign) {
  std::vector<Signature> rows(image.rows);
  const auto repeats = [&](int y) {
    return y > 0 && std::memcmp(image[y], image[y - 1], image.cols * sizeof(Pixel)) == 0;
  };
  constexpr int kRowsPerShare = 32;
  ForEachInParallel((image.rows + kRowsPerShare - 1) / kRowsPerShare, [&](int share) {
    int alike = 0;
    for (int y = share * kRowsPerShare; y < std::min((share + 1) * kRowsPerShare, image.rows); ++y) {
      alike = repeats(y) ? alike + 1 : 0;
      if (alike > 1) {
        rows[y] = rows[y - 1];
        continue;
      }
      rows[y].loose.fill(-1);
      sign(image[y] + 1, image[std::max(y - 1, 0)] + 1, rows[y]);
    }
  });
  return rows;
}

}  // namespace

std::vector<Signature> SignByStrips(const Image& image) {
  constexpr int kMaxStripWidth = 1024;
  // Four pixels fill a vector register.
  const int width = std::min((image.cols + 4 * kStrips - 1) / (4 * kStrips) * 4, kMaxStripWidth);
  // The sum over sixteen pixels fits.
  const float scale = std::min(16 / static_cast<float>(width), 1.F);
  return SignRows(image, [&](const Pixel* own, const Pixel* above, Signature& row) {
    for (int strip = 0, x = 0; strip < kStrips && x + 1 < image.cols; ++strip, x += width) {
      const int sum = SumOfSteps(own + x, above + x, std::min(width, image.cols - 1 - x));
      row.strips[strip] = static_cast<int16_t>(scale * static_cast<float>(sum));
    }
    row.slack = 6 * (200 + std::min(width, 16) * kStrips);
    row.strictness = 6;
  });
}

std::vector<Signature> SignByTotals(const Image& image) {
  constexpr int kMaxWidth = 65'536;
  const int count = std::min(image.cols - 1, kMaxWidth);
  const auto total = [count](const Pixel* from, const Pixel* to) {
    return cv::saturate_cast<int16_t>(SumOfFalls(from, to, count) / std::max(count / 128, 8));
  };
  return SignRows(image, [&](const Pixel* own, const Pixel* above, Signature& row) {
    row.strips = {total(own, above), total(above, own), total(own, own - 1)};
    row.slack = 750;
    row.strictness = 20;
  });
}

void SetAsideWhatStoodStill(std::vector<Signature>& expected, std::vector<Signature>& actual) {
  bool above_change = expected.size() != actual.size();
  for (size_t y = std::min(expected.size(), actual.size()); y-- > 0;) {
    std::array<int16_t, kStrips> loose{};
    for (int strip = 0; strip < kStrips; ++strip) {
      const int least = std::min(expected[y].strips[strip], actual[y].strips[strip]);
      const bool alike = std::abs(expected[y].strips[strip] - actual[y].strips[strip]) <= kStripNoise + least / 16;
      above_change |= !alike;
      loose[strip] = alike && least > 2 * kStripNoise ? 0 : -1;
    }
    if (above_change) expected[y].loose = actual[y].loose = loose;
  }
}

float Mismatch(const Signature& a, const Signature& b) {
  int difference = 0;
  int total = 0;
  for (int strip = 0; strip < kStrips; ++strip) {
    const auto counted = [&](int sum) { return static_cast<int16_t>(sum & a.loose[strip] & b.loose[strip]); };
    const int16_t high = std::max(a.strips[strip], b.strips[strip]);
    const int16_t low = std::min(a.strips[strip], b.strips[strip]);
    difference += counted(std::max<int16_t>(static_cast<int16_t>(high - low - kStripNoise), 0));
    total += counted(high) + counted(low);
  }
  return std::min(
      1.0F, static_cast<float>(a.strictness) * static_cast<float>(difference) / static_cast<float>(total + a.slack));
}

}  // namespace retake::compare
