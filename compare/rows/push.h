#pragma once

#include "compare/noise/noise.h"
#include "compare/regions/regions.h"
#include "compare/rows/gaps.h"

namespace retake::compare {

// Rows that were pushed up or down, set against those that they came from. All places count from its first row.
class PushedBand {
 public:
  PushedBand(const ImagePair& whole, const BandBoxes& band, const Sensitivity& sensitivity);

  // Where it starts in the actual image.
  int top() const { return top_; }
  // How far down a row went.
  int PushAt(int y) const { return top_ + y - sources_[y]; }
  // Whole rows.
  const ImagePair& pair() const { return pair_; }
  // What still differs, in and near the band's own columns.
  const PixelSet& changes() const { return changes_; }
  PixelSet& changes() { return changes_; }

  // A region's places in the whole images.
  Region Placed(Region region) const;

 private:
  void Judge(const cv::Rect& area, const Sensitivity& sensitivity);

  // A push by a fraction of a pixel is rounded up for some things and down for others. Clears the changes of more than
  // `limit` levels that this one row accounts for.
  void ForgetSlips(int limit);

  const ImagePair& whole_;
  int top_;
  std::vector<int> sources_;
  ImagePair pair_;
  PixelSet changes_;
};

}  // namespace retake::compare
