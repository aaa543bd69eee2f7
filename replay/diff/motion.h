#pragma once

#include <vector>

#include "replay/diff/regions.h"

namespace retake::diff {

// Replaces the regions that only show content in another place with one moved region for each piece of content.
void FindMoves(const ImagePair& pair, const PixelSet& changes, std::vector<Region>& regions);

}  // namespace retake::diff
