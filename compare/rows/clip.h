#pragma once

#include <vector>

#include "compare/rows/gaps.h"

namespace retake::compare {

// Rows that were pushed out of a box that scrolls, or under a fixed footer, have not gone. Where the pictures show that
// something cuts the rows off, this drops the gap that takes them up, and the bands around it meet at the cut.
// `unaligned` holds the changes between the whole images.
void DropClippedGaps(const ImagePair& whole, const PixelSet& unaligned, std::vector<BandBoxes>& bands);

}  // namespace retake::compare
