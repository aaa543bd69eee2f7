#pragma once

#include "compare/pixels.h"

namespace retake::compare {

// How far down to slide rows that were inserted into `image`, so that they frame an item as a person would.
//
// Alignment may cut anywhere in the empty space around the item. This cuts at its border, or else midway.
int SlideToSeam(const Image& image, cv::Range rows);

}  // namespace retake::compare
