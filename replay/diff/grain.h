#pragma once

#include <vector>

#include "replay/diff/tiles.h"

namespace retake::diff {

// The fine, unbiased difference that recompressing or rescaling leaves all over a photograph.
struct Grain {
  // For each tile, the PhotoDistance that the grain around it can reach. Zero away from photographs.
  cv::Mat_<uint8_t> reach;
  // The tiles of photographs whose average colour or sharpness changed, which grain does not do.
  PixelSet altered;
};

Grain MeasureGrain(const Tiles& tiles);

}  // namespace retake::diff
