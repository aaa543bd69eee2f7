#pragma once

#include "compare/spot.h"

namespace retake::compare {

// Whether a level or upright line through the spot, solid or dashed, has a new colour.
//
// Borders and underlines fill whole pixels, so rasterisers agree on them. They disagree by up to a quarter of a pixel
// on the straight parts of an icon, but those are short, and lie among curves that differ both ways.
bool HasChangedLine(const Spot& spot);

// Whether any such line runs through the spot, even one that a second rasteriser would explain.
bool HasAnyLine(const Spot& spot);

}  // namespace retake::compare
