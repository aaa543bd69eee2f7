#pragma once

#include <vector>

#include "compare/regions/regions.h"

namespace retake::compare {

// Says of each region whether it was recoloured, added, removed or otherwise changed.
void ClassifyRegions(const ImagePair& pair, const PixelSet& changes, std::vector<Region>& regions);

}  // namespace retake::compare
