#pragma once

#include "replay/diff/image.h"

namespace retake::diff {

// Whether the patch is a shadow along a straight edge, where the other image has bare ground. Rasterisers approximate
// a blur in different ways, but none leaves it out, so this holds for fainter steps than the other tests do.
bool IsNewShadow(const ImagePair& pair, const Patch& patch, bool one_rasteriser);

// The same for one pixel, which is known to lie along a straight edge. `across` is a step towards that or away from it.
bool CrossesNewShadow(const ImagePair& pair, cv::Point point, cv::Point across, bool one_rasteriser);

}  // namespace retake::diff
