#pragma once

#include "compare/pixels.h"

namespace retake::compare {

// Whether the patch is a shadow along a straight edge, where the other image has bare ground. Rasterisers approximate
// a blur in different ways, but leave out only the narrowest, so this holds for fainter steps than the other tests do.
bool IsNewShadow(const ImagePair& pair, const Patch& patch, bool one_rasteriser);

// The same for one pixel, which is known to lie along a straight edge. `across` is a step towards that or away from it.
bool CrossesNewShadow(const ImagePair& pair, cv::Point point, cv::Point across, bool one_rasteriser);

// Whether a patch differs only as two rasterisers' blurs do: by a few levels, and by more in a narrow shadow that both
// images have.
bool IsBlurError(const ImagePair& pair, const Patch& patch);

}  // namespace retake::compare
