#pragma once

#include "compare/spot.h"

namespace retake::compare {

// Whether a spot took on a colour that is nowhere around it. Coverage only ever mixes the colours that are there.
bool HasNewHue(const Spot& spot);

}  // namespace retake::compare
