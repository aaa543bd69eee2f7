#pragma once

#include <optional>

#include "compare/noise/noise.h"
#include "compare/regions/regions.h"

namespace retake::compare {

// Describes two images as rows that came or went, and as the changes that remain in the others. There is no such
// description if no row did, and no column shifted. `unaligned` holds the changes in the part that the images share,
// and `area` bounds them.
std::optional<Description> DescribeByRows(const ImagePair& whole, const PixelSet& unaligned, const cv::Rect& area,
                                          const Sensitivity& sensitivity);

}  // namespace retake::compare
