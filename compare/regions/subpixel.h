#pragma once

#include "compare/pixels.h"

namespace retake::compare {

// How many pixels SubpixelErrors reads on each side of the four.
inline constexpr int kSubpixelMargin = 2;

// For four pixels in a row, how far each is from all that lies between the one at the same place in `other` and the
// next. Sharp levels depend on the fraction of a pixel at which text is placed, so both are smoothed first.
inline QuadNumbers SubpixelErrors(const Pixel* own, const Pixel* other) {
  const auto smoothed = [](const Pixel* at) { return Mean(LoadQuad(at), Mean(LoadQuad(at - 1), LoadQuad(at + 1))); };
  const Quad error = GapToSpan(smoothed(own), smoothed(other), smoothed(other + 1));
  // A stem that straddles two pixels stays paler.
  const Quad paling = Max(Gap(LoadQuad(other - 1), LoadQuad(other)), Gap(LoadQuad(other + 1), LoadQuad(other + 2))) / 4;
  return LargestChannels(error - Min(error, paling));
}

}  // namespace retake::compare
