#pragma once

#include "compare/tiles.h"

namespace retake::compare {

// Whether a tile of a photograph changed as grain does not: in its mean colour, its sharpness, its place or its frame.
// `peak` is the worst pixel of the typical tile nearby.
bool IsAltered(const ImagePair& pair, const Tiles& tiles, int row, int column, int peak);

}  // namespace retake::compare
