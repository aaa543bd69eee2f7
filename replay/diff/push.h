#pragma once

#include "replay/diff/regions.h"

namespace retake::diff {

// Rows that were pushed up or down, set against those that they came from.
struct PushedBand {
  // What still differs, in whole rows.
  PixelSet changes;
  // Where the band starts in the actual image, and how far down it went.
  int top = 0;
  int push = 0;
};

// A push by a fraction of a pixel is rounded up for some things and down for others. Says whether a region of the band
// differs only by that one row.
bool SlippedByRow(const PushedBand& band, const Region& region, const ImagePair& whole);

// Whether a region of the band differs only because something there was not pushed, such as a column beside the rows or
// a button that floats over them. `unaligned` holds the changes between the whole images.
bool StoodStill(const PushedBand& band, const Region& region, const PixelSet& unaligned);

}  // namespace retake::diff
