#pragma once

#include "compare/regions/regions.h"

namespace retake::compare {

// When a table lays itself out anew, each column shifts sideways by a distance of its own, often onto the place that
// another one left. So the cells are followed one by one, along their lines.

// Whether the changes in `area` start with a cell that shifted.
bool StartsWithShiftedCell(const ImagePair& pair, const PixelSet& changes, const cv::Rect& area);

// Gives a moved region for each cell that shifted, from the top down, and clears the changes that they account for.
std::vector<Region> TakeOutShiftedCells(const ImagePair& pair, PixelSet& changes, const cv::Rect& area);

// One region for all the cells that shifted alike.
std::vector<Region> JoinIntoColumns(const std::vector<Region>& cells);

}  // namespace retake::compare
