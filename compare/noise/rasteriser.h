#pragma once

#include "compare/pixels.h"

namespace retake::compare {

// Whether the pair shows that one rasteriser drew both images: they share much fine detail, and round it alike.
// Two rasterisers round a fifth or more of the pixels of text differently.
bool ShareRasteriser(const ImagePair& pair);

}  // namespace retake::compare
