#include "replay/diff/regions.h"

#include <opencv2/imgproc.hpp>

#include "replay/diff/kinds.h"
#include "replay/diff/motion.h"

namespace retake::diff {
namespace {

// Changes in neighbouring cells are one region. At this size, so are the words of a line.
constexpr int kFinestCell = 8;
constexpr int kMaxRegions = 40;

// The changed pixels of each cell of a grid.
struct Cells {
  cv::Mat_<cv::Vec4i> corners;
  cv::Mat_<int> counts;
};

Cells GatherCells(const PixelSet& changes, int size) {
  const cv::Size grid((changes.cols + size - 1) / size, (changes.rows + size - 1) / size);
  Cells cells{{grid, cv::Vec4i(changes.cols, changes.rows, 0, 0)}, cv::Mat_<int>::zeros(grid)};
  const auto gather_row = [&](int y) {
    const uint8_t* row = changes[y];
    const auto next = [&](int from, int value) {
      const void* found = std::memchr(row + from, value, changes.cols - from);
      return found == nullptr ? changes.cols : static_cast<int>(static_cast<const uint8_t*>(found) - row);
    };
    for (int x = next(0, 255); x < changes.cols; x = next(x, 255)) {
      for (const int run_end = next(x, 0); x < run_end;) {
        const int column = x / size;
        const int end = std::min(run_end, (column + 1) * size);
        cv::Vec4i& corners = cells.corners(y / size, column);
        corners = {std::min(corners[0], x), std::min(corners[1], y), std::max(corners[2], end), y + 1};
        cells.counts(y / size, column) += end - x;
        x = end;
      }
    }
  };
  ForEachInParallel(grid.height, [&](int row) {
    for (int y = row * size; y < std::min((row + 1) * size, changes.rows); ++y) gather_row(y);
  });
  return cells;
}

std::vector<Region> Group(const PixelSet& changes, int cell_size) {
  const Cells cells = GatherCells(changes, cell_size);
  cv::Mat_<int> labels;
  std::vector<Region> regions(cv::connectedComponents(cells.counts > 0, labels) - 1);
  if (regions.size() > kMaxRegions) return Group(changes, cell_size * 2);
  for (int row = 0; row < labels.rows; ++row) {
    for (int column = 0; column < labels.cols; ++column) {
      if (labels(row, column) == 0) continue;
      Region& region = regions[labels(row, column) - 1];
      const cv::Vec4i& corners = cells.corners(row, column);
      region.box |= cv::Rect(cv::Point(corners[0], corners[1]), cv::Point(corners[2], corners[3]));
      region.pixels += cells.counts(row, column);
    }
  }
  return regions;
}

}  // namespace

std::vector<Region> FindRegions(const ImagePair& pair, const PixelSet& changes, const cv::Rect& area) {
  std::vector<Region> regions = Group(changes(area), kFinestCell);
  for (Region& region : regions) region.expected_box = region.box += area.tl();
  ClassifyRegions(pair, changes, regions);
  FindMoves(pair, changes, regions);
  return regions;
}

}  // namespace retake::diff
