#pragma once

#include "compare/spot.h"

namespace retake::compare {

// Whether a spot is a part of the border of a box or a pill, which stepped one way on all four sides.
//
// One such side looks like an edge that another rasteriser covers differently, since its shade may lie between the
// fill and the ground. But the sides of a shape that straddles pixels each err in their own way.
bool HasNewOutline(const Spot& spot);

}  // namespace retake::compare
