#pragma once

#include "replay/diff/image.h"

namespace retake::diff {

// Below a row that came or went, the stripes of a table swap their two colours. If `changes` show that, this clears
// those that the swap accounts for.
void ForgetSwappedStripes(const ImagePair& pair, PixelSet& changes);

}  // namespace retake::diff
