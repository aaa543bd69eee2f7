#pragma once

#include "replay/diff/image.h"

namespace retake::diff {

// Whether connected pixels, each of which could be a matter of coverage, together show a stroke drawn anew.
//
// Text and thin lines are all edge, so no one pixel proves that they changed. But coverage errs both ways, unevenly,
// and mostly on a stroke's flanks. New paint moves its whole crest by one amount, and its flanks in proportion. A new
// width adds ink all along it.
bool IsRepainted(const ImagePair& pair, const Patch& patch);

}  // namespace retake::diff
