#pragma once

#include "replay/diff/image.h"

namespace retake::diff {

// Whether the patch is a shadow along a straight edge, where the other image has bare ground. Rasterisers approximate
// a blur in different ways, but none leaves it out, so this holds for fainter steps than the other tests do.
bool IsNewShadow(const ImagePair& pair, const Patch& patch, bool one_rasteriser);

}  // namespace retake::diff
