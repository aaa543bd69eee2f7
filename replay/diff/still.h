#pragma once

#include "replay/diff/push.h"

namespace retake::diff {

// Takes out the regions of a band that differ only because something there was not pushed, such as a column beside the
// rows or a button that floats over them. Gives their boxes in the actual image. `unaligned` holds the changes between
// the whole images.
std::vector<cv::Rect> TakeOutStillThings(const PushedBand& band, const PixelSet& unaligned,
                                         std::vector<Region>& regions);

// The part of a gap that lies beside the columns in which those things stood still.
BandBoxes BesideStillColumns(BandBoxes gap, const std::vector<cv::Rect>& things, const PixelSet& unaligned);

}  // namespace retake::diff
