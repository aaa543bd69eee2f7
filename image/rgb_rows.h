#pragma once

#include <string>

#include "image/image.h"

namespace retake {

// Fills `image` from the zlib stream of a PNG that is 8-bit RGB or RGBA and not interlaced, as screenshots are.
// libspng would take most of a comparison's time over them. False if the rows are too few or corrupt.
bool DecodeRgbRows(std::string compressed, int channels, Image& image);

}  // namespace retake
