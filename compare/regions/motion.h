#pragma once

#include <vector>

#include "compare/regions/regions.h"

namespace retake::compare {

// Replaces the regions that only show content in another place with one moved region for each piece of content.
void FindMoves(const ImagePair& pair, const PixelSet& changes, std::vector<Region>& regions);

}  // namespace retake::compare
