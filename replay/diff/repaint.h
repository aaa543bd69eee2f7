#pragma once

#include "replay/diff/spot.h"

namespace retake::diff {

// Whether a spot is a stroke drawn anew: in another shade, hue or weight.
//
// Text and icons are all edge, so no one pixel proves that they changed. But coverage errs both ways, unevenly, and
// only ever mixes the colours that are there.
bool IsRepainted(const Spot& spot);

}  // namespace retake::diff
