#pragma once

#include <vector>

#include "replay/diff/image.h"

namespace retake::diff {

// Whether connected pixels, each of which could be a matter of coverage, together show a stroke drawn anew.
//
// Text and thin lines are all edge, so no one pixel proves that they changed. But coverage errs both ways, unevenly,
// and mostly on a stroke's flanks. New paint moves its whole crest by one amount, and a new width adds ink all along
// it.
bool IsRepainted(const ImagePair& pair, const std::vector<cv::Point>& patch);

}  // namespace retake::diff
