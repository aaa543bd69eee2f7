#pragma once

#include <vector>

#include "compare/pixels.h"

namespace retake::compare {

// Rows that the two images share, or that only one of them has: the other's range is then empty, and says where.
struct Band {
  cv::Range expected;
  cv::Range actual;
};

// Whether a gap of `growth` rows, below rows that were pushed by `offset`, only rounds a fraction of a pixel.
inline bool IsRounding(int growth, int offset) { return std::abs(growth) == 1 && std::abs(offset) > 1; }

// What became of the things in the rows.
enum class Columns : uint8_t { kInPlace, kShifted };

// Splits two images of one width into bands, from the top down, as a text diff splits lines. It is not misled by noise,
// nor by stripes that swap their colours below an inserted row.
std::vector<Band> AlignRows(const Image& expected, const Image& actual, Columns columns);

}  // namespace retake::compare
