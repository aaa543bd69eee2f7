#pragma once

#include "replay/diff/spot.h"

namespace retake::diff {

// Whether the spot is the corner of a box that has a new radius, which may change as few as three pixels.
bool HasNewCorner(const Spot& spot);

}  // namespace retake::diff
