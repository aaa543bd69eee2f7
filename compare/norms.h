#pragma once

#include <span>

#include "compare/pixels.h"

namespace retake::compare {

// These take pixels of one size. Their loops vectorise, and those of cv::norm do not.

// Whether no pixel's Distance is more than `tolerance`.
bool AreWithin(const Image& a, const Image& b, int tolerance);

// Over all channels.
int64_t SumOfGaps(const Image& a, const Image& b);

// Marks the pixels of a row whose Distance is more than `limit`.
void MarkBeyond(int limit, const Pixel* expected, const Pixel* actual, std::span<uint8_t> marks);

// Whether each row is like the one above it.
inline bool IsEmptySpace(const Image& rows, int tolerance) {
  return AreWithin(rows.rowRange(1, rows.rows), rows.rowRange(0, rows.rows - 1), tolerance);
}

}  // namespace retake::compare
