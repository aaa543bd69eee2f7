#pragma once

#include "compare/spot.h"

namespace retake::compare {

// Whether a spot is the corner of a box, and the two images round it by different radii.
//
// The straight sides say where the corner would be and what its contrast is. So this works on a faint box too.
bool HasNewRadius(const Spot& spot);

}  // namespace retake::compare
