#pragma once

#include "compare/pixels.h"

namespace retake::compare {

// A band's place in each image. It is a gap if only one of them has it.
struct BandBoxes {
  cv::Rect from;
  cv::Rect to;
  // Where a push by a fraction of a pixel starts to be rounded the other way.
  struct Slip {
    // In the actual image.
    int y;
    // 1 for a row that came, and -1 for one that went.
    int rows;
  };
  std::vector<Slip> slips;

  bool IsGap() const { return from.empty() || to.empty(); }
  int growth() const { return to.height - from.height; }
  // How far the gaps above it pushed it down.
  int offset() const { return to.y - from.y; }
  BandBoxes Slid(int rows) const { return {from + cv::Point(0, rows), to + cv::Point(0, rows)}; }
};

// Whether the same rows came at one place and went at a later one, or the reverse, so that what lies between has moved.
bool Undoes(const ImagePair& whole, const BandBoxes& later, const BandBoxes& gap);

// These two tell a gap that only takes up what an earlier one pushed along. All that follows the first is out of view.
bool PassesBottom(const ImagePair& whole, const BandBoxes& gap);
bool ClosesSpace(const ImagePair& whole, const BandBoxes& gap);

// Whether a gap is the space that a centred box gave up or took above it, as a later gap changed its height.
bool Recenters(const ImagePair& whole, const BandBoxes& gap, const BandBoxes& later);

// How far down to slide a gap, so that it holds a whole item.
int SlideOf(const ImagePair& whole, const BandBoxes& gap);

}  // namespace retake::compare
