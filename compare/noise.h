#pragma once

#include "compare/pixels.h"

namespace retake::compare {

// Two renderings of one page differ in three ways, and in no other:
//   rounding   blending and dithering move any pixel by a level or two, and a blur by a few
//   coverage   a pixel on an edge takes more or less of the colours on its two sides
//   grain      a recompressed or rescaled photograph differs everywhere, but not on average
inline constexpr int kRounding = 2;
// Rasterisers approximate a blur in different ways.
inline constexpr int kBlurError = kRounding + 2;
// A step of more levels than this is clear of both.
inline constexpr int kClearStep = 6;
// Up to this step, as on a faint border, the odd pixel can differ by all of an edge's contrast.
inline constexpr int kFaintStep = 24;

struct Sensitivity {
  // Takes nothing for noise.
  bool exact = false;
  // A pixel that differs by no more than this is unchanged.
  int color_limit = 0;
};

// The pixels whose difference noise does not explain.
PixelSet FindChanges(const ImagePair& pair, const Sensitivity& sensitivity);

}  // namespace retake::compare
