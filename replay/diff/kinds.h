#pragma once

#include <vector>

#include "replay/diff/regions.h"

namespace retake::diff {

// Says of each region whether it was recoloured, added, removed or otherwise changed.
void ClassifyRegions(const ImagePair& pair, const PixelSet& changes, std::vector<Region>& regions);

}  // namespace retake::diff
