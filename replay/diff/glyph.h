#pragma once

#include "replay/diff/tiles.h"

namespace retake::diff {

// The pixels of a grainy tile at which a glyph changed, if one did. Grain is much the same from tile to tile, so this
// finds steps that are within its reach. `box` is the tile's.
TileSet FindNewGlyph(const ImagePair& pair, const Tiles& tiles, const cv::Rect& box);

}  // namespace retake::diff
