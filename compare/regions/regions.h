#pragma once

#include <string>
#include <vector>

#include "compare/pixels.h"
#include "retake/v1/comparison.pb.h"

namespace retake::compare {

// As v1::Region.
struct Region {
  v1::RegionKind kind = v1::REGION_KIND_CHANGED;
  cv::Rect box;
  cv::Rect expected_box;
  int pixels = 0;
  cv::Point shift;
  std::vector<std::string> rules;

  void Absorb(const Region& other) {
    box |= other.box;
    expected_box |= other.expected_box;
    pixels += other.pixels;
  }
};

// One way to describe how two images differ.
struct Description {
  std::vector<Region> regions;
  // The pixels of the actual image that make up the regions. Content that was merely pushed along is not in it.
  PixelSet marks;
  // How many of the pixels that differ in place were merely pushed along.
  int64_t pushed_pixels = 0;
};

inline constexpr int kSampleSize = 2'000;

// Calls `visit` with each of a region's changed pixels, or with an even sample of them if they are many.
template <typename Visit>
void SampleChanges(const PixelSet& changes, const Region& region, Visit visit) {
  const int stride = region.pixels / kSampleSize + 1;
  for (int row = 0; row < region.box.height; ++row) {
    // Each row starts one further along, so that upright lines are met too.
    for (cv::Point point = region.box.tl() + cv::Point(row % stride, row); point.x < region.box.br().x;
         point.x += stride) {
      if (changes(point) != 0) visit(point);
    }
  }
}

// Groups the changed pixels in `area` that lie near each other, and says what kind of change each group is, other than
// a move. The more scattered the changes, the looser the groups, so that there are never more than `most`.
std::vector<Region> GroupChanges(const ImagePair& pair, const PixelSet& changes, const cv::Rect& area, size_t most);

// A few dozen such groups at most, with one moved region for each piece of content that moved.
std::vector<Region> FindRegions(const ImagePair& pair, const PixelSet& changes, const cv::Rect& area);

}  // namespace retake::compare
