#pragma once

#include "replay/diff/spot.h"

namespace retake::diff {

// A GPU tests each pixel of a path at this many points, so it draws the path in as many even steps of coverage. Text,
// boxes and whatever a CPU draws take any level.
inline constexpr int kSamples = 4;

// How many levels one channel takes in `part`, if they all lie on such steps. Otherwise zero.
int CountSampledLevels(const Image& part, int channel);

// Whether a spot is a path that was sampled in one image and not in the other. On a thin one, that errs by a whole
// pixel.
bool IsResampledPath(const Spot& spot);

}  // namespace retake::diff
