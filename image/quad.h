#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

namespace retake {

// The channels of four pixels, which one instruction takes together.
using Quad [[gnu::vector_size(16)]] = uint8_t;
// A number for each of the four.
using QuadNumbers [[gnu::vector_size(16)]] = int32_t;
// The channels of a pixel with room to add and subtract, and spare lanes that fill a vector register.
using Levels [[gnu::vector_size(16)]] = int16_t;

inline constexpr int kQuadPixels = 4;

inline Quad LoadQuad(const void* first) {
  Quad quad;
  std::memcpy(&quad, first, sizeof quad);
  return quad;
}

// One pixel, followed by zeros.
inline Quad LoadOne(const void* pixel) {
  int32_t channels = 0;
  std::memcpy(&channels, pixel, sizeof channels);
  return std::bit_cast<Quad>(QuadNumbers{channels});
}

// Those of the first pixel.
inline Levels WidenedLevels(Quad quad) {
  return std::bit_cast<Levels>(
      __builtin_shufflevector(quad, Quad{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

inline Quad Min(Quad a, Quad b) { return a < b ? a : b; }
inline Quad Max(Quad a, Quad b) { return a > b ? a : b; }
inline Quad Gap(Quad a, Quad b) { return Max(a, b) - Min(a, b); }
inline uint8_t Gap(uint8_t a, uint8_t b) { return std::max(a, b) - std::min(a, b); }
inline Quad Mean(Quad a, Quad b) { return Min(a, b) + Gap(a, b) / 2; }

// How far each level lies outside those of two others.
inline Quad GapToSpan(Quad own, Quad a, Quad b) { return Gap(own, Max(Min(a, b), Min(own, Max(a, b)))); }

// The last three pixels, followed by the first.
inline Quad Rotated(Quad quad) {
  const auto pixels = std::bit_cast<QuadNumbers>(quad);
  return std::bit_cast<Quad>(__builtin_shufflevector(pixels, pixels, 1, 2, 3, 0));
}

inline QuadNumbers LargestChannels(Quad quad) {
  quad = Max(quad, std::bit_cast<Quad>(std::bit_cast<QuadNumbers>(quad) >> 16));
  quad = Max(quad, std::bit_cast<Quad>(std::bit_cast<QuadNumbers>(quad) >> 8));
  return std::bit_cast<QuadNumbers>(quad) & 255;
}

}  // namespace retake
