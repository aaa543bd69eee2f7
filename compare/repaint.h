#pragma once

#include "compare/spot.h"

namespace retake::compare {

// Whether a spot is a stroke drawn anew: in another shade or weight.
//
// Text and icons are all edge, so no one pixel proves that they changed. But coverage errs both ways, and unevenly.
bool IsRepainted(const Spot& spot);

}  // namespace retake::compare
