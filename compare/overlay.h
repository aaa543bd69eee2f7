#pragma once

#include "compare/pixels.h"

namespace retake::compare {

// Whether a pixel on or beside a photograph belongs to something that the page drew, and took a clear step. Grain does
// not reach that, however well it would explain the step.
bool IsOverlay(const ImagePair& pair, cv::Point point);

}  // namespace retake::compare
