#pragma once

#include "compare/rows/push.h"

namespace retake::compare {

// Clears the changes in `area` of a band that come only from something that was not pushed, such as a column beside the
// rows or a button that floats over them. Gives the boxes of those things in the actual image. `unaligned` holds the
// changes between the whole images.
std::vector<cv::Rect> TakeOutStillThings(PushedBand& band, const PixelSet& unaligned, const cv::Rect& area);

// The part of a gap that lies beside the columns in which those things stood still.
BandBoxes BesideStillColumns(BandBoxes gap, const std::vector<cv::Rect>& things, const PixelSet& unaligned);

}  // namespace retake::compare
