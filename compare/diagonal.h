#pragma once

#include "compare/spot.h"

namespace retake::compare {

// Whether a spot is a small shape of thin strokes at 45 degrees, such as a chevron or a cross, that differs no more
// than two rasterisers draw it. Each of its pixels repeats one error, so the errors look like a new weight or shade.
bool IsDiagonalError(const Spot& spot);

}  // namespace retake::compare
