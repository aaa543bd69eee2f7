#pragma once

#include "replay/diff/gaps.h"
#include "replay/diff/noise.h"
#include "replay/diff/regions.h"

namespace retake::diff {

// Rows that were pushed up or down, set against those that they came from. All places count from its first row.
class PushedBand {
 public:
  PushedBand(const ImagePair& whole, const BandBoxes& band, const Sensitivity& sensitivity);

  // Where it starts in the actual image.
  int top() const { return top_; }
  // How far down a row went.
  int PushAt(int y) const { return top_ + y - sources_[y]; }
  // Whole rows, since a pixel is judged by its neighbours.
  const ImagePair& pair() const { return pair_; }
  // What still differs.
  const PixelSet& changes() const { return changes_; }

  // A push by a fraction of a pixel is rounded up for some things and down for others. Says whether a region differs
  // only by that one row.
  bool SlippedByRow(const Region& region) const;

  // A region's places in the whole images.
  Region Placed(Region region) const;

 private:
  const ImagePair& whole_;
  int top_;
  std::vector<int> sources_;
  ImagePair pair_;
  PixelSet changes_;
};

}  // namespace retake::diff
