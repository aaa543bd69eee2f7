#pragma once

#include <optional>

#include "compare/noise.h"
#include "compare/regions.h"

namespace retake::compare {

// One way to describe how two images differ.
struct Account {
  std::vector<Region> regions;
  // The pixels of the actual image that account for the regions. Content that was merely pushed along is not in it.
  PixelSet marks;
  // How many of the pixels that differ in place were merely pushed along.
  int64_t pushed_pixels = 0;
};

// Describes two images as rows that came or went, and as the changes that remain in the others. There is no such
// account if no row did, and no column shifted. `unaligned` holds the changes in the part that the images share, and
// `area` bounds them.
std::optional<Account> AccountByRows(const ImagePair& whole, const PixelSet& unaligned, const cv::Rect& area,
                                     const Sensitivity& sensitivity);

}  // namespace retake::compare
