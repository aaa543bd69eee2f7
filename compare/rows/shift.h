#pragma once

#include <optional>
#include <vector>

#include "compare/pixels.h"

namespace retake::compare {

// The runs of a line's columns that hold upright edges, each with a column of ground on both sides.
std::vector<cv::Range> InkedRuns(const Image& line);

// How far to the right a cell of the actual line went, to the nearest pixel other than zero. It came from the start of
// one of `sources`. Of the shifts that fit, this is the one nearest to `likely`.
std::optional<int> FindShift(const ImagePair& line, cv::Range cell, const std::vector<cv::Range>& sources, int likely);

}  // namespace retake::compare
