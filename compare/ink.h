#pragma once

#include "compare/spot.h"

namespace retake::compare {

// Whether an icon has a new ink, however much rasterisers disagree on its edges. They agree on a pixel that a stroke
// covers in full, and none draws a pixel stronger than that.
bool HasNewInk(const Spot& spot);

}  // namespace retake::compare
