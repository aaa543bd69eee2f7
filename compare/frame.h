#pragma once

#include "compare/pixels.h"

namespace retake::compare {

// Whether a pixel lies in a straight border around a photograph, or in its shadow, and that has changed.
bool IsOnNewFrame(const ImagePair& pair, cv::Point point);

}  // namespace retake::compare
