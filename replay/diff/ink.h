#pragma once

#include "replay/diff/spot.h"

namespace retake::diff {

// Whether an icon has a new ink, however much rasterisers disagree on its edges. They agree on a pixel that a stroke
// covers in full, and none draws a pixel stronger than that.
bool HasNewInk(const Spot& spot);

}  // namespace retake::diff
