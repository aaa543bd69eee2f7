#pragma once

#include "replay/diff/image.h"

namespace retake::diff {

// Whether a patch, each pixel of which could be a matter of coverage, is a small shape that became another.
//
// When a point becomes a comma, no pixel need change by more than noise can. But rasterisers that disagreed so much on
// one spot would also disagree on the edges around it.
bool IsReshaped(const ImagePair& pair, const Patch& patch);

}  // namespace retake::diff
