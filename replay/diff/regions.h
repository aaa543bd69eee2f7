#pragma once

#include <vector>

#include "replay/diff/image.h"
#include "retake/v1/comparison.pb.h"

namespace retake::diff {

// As v1::Region.
struct Region {
  v1::RegionKind kind = v1::REGION_KIND_CHANGED;
  cv::Rect box;
  cv::Rect expected_box;
  int pixels = 0;
  cv::Point shift;
};

// Groups the changed pixels in `area` that lie near each other, and says what kind of change each group is. The more
// scattered the changes, the looser the groups, so that there are never more than a few dozen.
std::vector<Region> FindRegions(const ImagePair& pair, const PixelSet& changes, const cv::Rect& area);

}  // namespace retake::diff
