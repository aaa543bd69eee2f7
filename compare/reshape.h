#pragma once

#include "compare/spot.h"

namespace retake::compare {

// Whether a spot is a small shape that became another.
//
// When a point becomes a comma, no pixel need change by more than noise can. But rasterisers that disagreed so much on
// one spot would also disagree on the edges around it.
bool IsReshaped(const Spot& spot);

}  // namespace retake::compare
