#pragma once

#include "compare/tiles.h"

namespace retake::compare {

// The fine, unbiased difference that recompressing or rescaling leaves all over a photograph.
struct Grain {
  // For each tile, the PhotoDistance that the grain around it can reach. Zero away from photographs.
  cv::Mat_<uint8_t> reach;
  // The tiles of photographs that changed as grain does not.
  PixelSet altered;
};

Grain MeasureGrain(const ImagePair& pair, Tiles& tiles);

}  // namespace retake::compare
