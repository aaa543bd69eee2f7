#pragma once

#include "compare/tiles.h"

namespace retake::compare {

// The pixels of a grainy tile at which text changed its glyphs or its colour. Their steps may be within the grain's
// reach, but they stand out from the tiles around them, or all go one way. `box` is the tile's.
TileSet FindNewLettering(const ImagePair& pair, const Tiles& tiles, const cv::Rect& box);

}  // namespace retake::compare
