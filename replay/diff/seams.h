#pragma once

#include "replay/diff/image.h"

namespace retake::diff {

// How far down to slide rows that were inserted into `image`, so that they frame an item as a person would.
//
// Alignment may cut anywhere in the empty space around the item. This cuts at its border, or else midway.
int SlideToSeam(const Image& image, cv::Range rows);

}  // namespace retake::diff
