#pragma once

#include "compare/pixels.h"

namespace retake::compare {

inline constexpr int kMaxStripeHeight = 64;
// Grounds that differ by more would hide too much.
inline constexpr int kMaxGroundStep = 48;

// Text lets some of its ground through, so on another ground no pixel of it moves further than the ground does.
struct NewGround {
  cv::Rect box;
  int step = 0;
};

// Where content that went down by `push` landed on another ground: the stripes of a table swap their two colours, and a
// gradient stays put. The box is empty if neither did. `band` is a part of two whole images.
NewGround FindNewGround(const ImagePair& band, int push);

}  // namespace retake::compare
