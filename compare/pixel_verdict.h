#pragma once

#include "compare/tiles.h"
#include "compare/verdicts.h"

namespace retake::compare {

// Each of these judges a pixel that differs by more than rounding.
Verdict JudgeDrawnPixel(const ImagePair& pair, int x, int y);
// `reach` is the Grain::reach around it.
Verdict JudgeGrainyPixel(const ImagePair& pair, int x, int y, int reach);

// The pixels of a tile that differ as coverage does, and so are kDoubtful if drawn. Most noise is settled here, a tile
// at a time. Finds none in a tile at the image's edge.
TileSet FindCovered(const ImagePair& pair, const cv::Rect& box);

}  // namespace retake::compare
