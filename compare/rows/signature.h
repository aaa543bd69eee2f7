#pragma once

#include <array>
#include <vector>

#include "compare/pixels.h"

namespace retake::compare {

// How much edge each stretch of a row of pixels holds. That depends on its shapes, and hardly on their colours.
struct Signature {
  static constexpr int kStrips = 64;

  std::array<int16_t, kStrips> strips{};
  // All bits are set for a strip, unless it holds something that stood still.
  std::array<int16_t, kStrips> loose{};
  // The part of any total that noise could account for.
  int slack = 0;
  // Rows match in nothing if they differ by one part in so many.
  int strictness = 0;
};

std::vector<Signature> SignByStrips(const Image& image);

// These do not change when things shift along their rows. But they tell rows apart less well.
std::vector<Signature> SignByTotals(const Image& image);

// What both images have in one strip says nothing of how the rest moved. It may be a column beside the rows, a button
// that floats over them, or what all rows have in common. Below the last change, it says that nothing moved.
void SetAsideWhatStoodStill(std::vector<Signature>& expected, std::vector<Signature>& actual);

// From 0 for rows that are alike to 1.
float Mismatch(const Signature& a, const Signature& b);

// Whether a row holds anything but lines that run down through it.
inline bool IsBusy(const std::vector<Signature>& rows, size_t y) {
  return Mismatch(rows[y], rows[y > 0 ? y - 1 : 0]) > 0.2F;
}

}  // namespace retake::compare
