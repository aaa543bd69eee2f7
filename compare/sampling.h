#pragma once

#include "compare/pixels.h"

namespace retake::compare {

// A GPU tests each pixel of a path at this many points, so it draws the path in as many even steps of coverage. Text,
// boxes and whatever a CPU draws take any level.
inline constexpr int kSamples = 4;

// Whether all the levels that one channel takes in `part` lie on such steps.
bool HasSampledLevels(const Image& part, int channel);

// Whether they also show the whole range of coverage, so that the two extremes are the ground and the ink.
bool ShowsFullInk(const Image& part, int channel);

// Whether what differs in `box` lies on a path that was sampled in one image and not in the other, and sampling
// explains all that differs around it. Samples err far on a thin or intricate path, but about as often one way as the
// other.
bool IsResampledPath(const ImagePair& pair, const cv::Rect& box);

}  // namespace retake::compare
