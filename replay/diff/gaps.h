#pragma once

#include "replay/diff/image.h"

namespace retake::diff {

// About the height of a line of text.
inline constexpr int kLineHeight = 16;

// A band's place in each image. It is a gap if only one of them has it.
struct BandBoxes {
  cv::Rect from;
  cv::Rect to;

  bool IsGap() const { return from.empty() || to.empty(); }
  int growth() const { return to.height - from.height; }
  // How far the gaps above it pushed it down.
  int offset() const { return to.y - from.y; }
};

// Whether the same rows came at one place and went at a later one, or the reverse, so that what lies between has moved.
bool Undoes(const ImagePair& whole, const BandBoxes& later, const BandBoxes& gap);

// These two tell a gap that only takes up what an earlier one pushed along. All that follows the first is out of view.
bool PassesBottom(const ImagePair& whole, const BandBoxes& gap);
bool ClosesSpace(const ImagePair& whole, const BandBoxes& gap);

// How far down to slide a gap, so that it holds a whole item.
int SlideOf(const ImagePair& whole, const BandBoxes& gap);

}  // namespace retake::diff
