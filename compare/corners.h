#pragma once

#include "compare/spot.h"

namespace retake::compare {

// Whether the spot holds a corner that is square in one image and round in the other. That may change three pixels.
bool HasCutCorner(const Spot& spot);

// Whether it is the sliver between two radii of a round corner.
bool IsCrescent(const Spot& spot);

// Whether the spot is a small curve, at an end of a long side that both images draw alike.
bool IsOnBoxCorner(const Spot& spot);

}  // namespace retake::compare
