#pragma once

#include "replay/diff/image.h"

namespace retake::diff {

// These take images of one size. They are ten times as quick as cv::norm.

// Whether no pixel's Distance is more than `tolerance`.
bool AreWithin(const Image& a, const Image& b, int tolerance);

// Over all channels.
int64_t SumOfGaps(const Image& a, const Image& b);

// Whether each row is like the one above it.
inline bool IsEmptySpace(const Image& rows, int tolerance) {
  return AreWithin(rows.rowRange(1, rows.rows), rows.rowRange(0, rows.rows - 1), tolerance);
}

}  // namespace retake::diff
