#pragma once

#include "replay/diff/image.h"

namespace retake::diff {

inline constexpr int kMaxStripeHeight = 64;

// Below a row that came or went, the stripes of a table swap their two colours. This clears the changes that such a
// swap accounts for. `band` is a part of two whole images, and `changes` has its size.
void ForgetSwappedStripes(const ImagePair& band, PixelSet& changes);

}  // namespace retake::diff
