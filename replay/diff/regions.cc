#include "replay/diff/regions.h"

#include <array>
#include <atomic>
#include <cmath>
#include <span>

#include <opencv2/imgproc.hpp>

#include "replay/diff/motion.h"

namespace retake::diff {
namespace {

// Changes in neighbouring cells are one region. At this size, so are the words of a line.
constexpr int kFinestCell = 8;
constexpr int kMaxRegions = 40;
// A region is classified from about this many of its pixels.
constexpr int kSampleSize = 2'000;
// A cell holds a shape if its edges amount to one step of this many tenths of a level.
constexpr int64_t kFaintestShape = 1'500;
// No cell within this range of levels has that much.
constexpr int kEvenRange = 12;
// The least correlation of edges that are the same shapes. In one cell, rasteriser noise weighs more.
constexpr double kSameInRegion = 0.9;
constexpr double kSameInCell = 0.8;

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

// Brightness, in tenths of a level.
int Luma(const Pixel& pixel) { return 3 * pixel[0] + 5 * pixel[1] + 2 * pixel[2] - 10 * pixel[3]; }

// The steps in brightness from a pixel to its four neighbours.
cv::Vec4i Edges(const Image& image, int x, int y) {
  const int own = Luma(image(y, x));
  const auto step = [&](int dx, int dy) { return Luma(Nearest(image, x + dx, y + dy)) - own; };
  return {step(-1, 0), step(1, 0), step(0, -1), step(0, 1)};
}

// How strong the edges of an area are in each image, and how much of that the two share.
struct EdgeMatch {
  int64_t before = 0;
  int64_t after = 0;
  int64_t shared = 0;

  void Add(const cv::Vec4i& old_edges, const cv::Vec4i& new_edges) {
    before += old_edges.dot(old_edges);
    after += new_edges.dot(new_edges);
    shared += std::abs(old_edges.dot(new_edges));
  }

  bool InProportion(double least_correlation) const {
    return static_cast<double>(shared) >= least_correlation * std::sqrt(before) * std::sqrt(after) &&
           (before == 0) == (after == 0);
  }
};

// Edges that only one image has were added or removed. Edges that both have, in proportion, were recoloured.
v1::RegionKind Classify(const ImagePair& pair, const PixelSet& changes, const Region& region) {
  EdgeMatch match;
  const int stride = static_cast<int>(std::sqrt(region.pixels / kSampleSize)) + 1;
  for (int y = region.box.y; y < region.box.br().y; y += stride) {
    for (int x = region.box.x; x < region.box.br().x; x += stride) {
      if (changes(y, x) != 0) match.Add(Edges(pair.expected, x, y), Edges(pair.actual, x, y));
    }
  }
  if (match.InProportion(kSameInRegion)) return v1::REGION_KIND_RECOLORED;
  if (10 * match.before < match.after) return v1::REGION_KIND_ADDED;
  if (10 * match.after < match.before) return v1::REGION_KIND_REMOVED;
  return v1::REGION_KIND_CHANGED;
}

// A quick way past most cells of a recoloured area: a fill or a gradient is too even to hold a shape.
bool IsEven(const Image& image, const cv::Rect& cell) {
  return Contrast(image, cell.x + kFinestCell / 2, cell.y + kFinestCell / 2, kFinestCell / 2) <= kEvenRange;
}

// Whether the edges within a cell's changed pixels are other edges than before. The outline of what kept its colour,
// such as a white card on a page that turned grey, is not among them.
bool ShapesDiffer(const ImagePair& pair, const PixelSet& changes, const cv::Rect& cell) {
  if (IsEven(pair.expected, cell) && IsEven(pair.actual, cell)) return false;
  using Lumas = std::array<std::array<int, kFinestCell + 1>, kFinestCell + 1>;
  const auto lumas_of = [&](const Image& image) {
    Lumas lumas;
    for (int y = 0; y < cell.height; ++y)
      std::ranges::transform(std::span(&image(cell.y + y, cell.x), cell.width), lumas[y].begin(), Luma);
    return lumas;
  };
  const Lumas before = lumas_of(pair.expected);
  const Lumas after = lumas_of(pair.actual);
  EdgeMatch match;
  for (int y = 0; y + 1 < cell.height; ++y) {
    const uint8_t* row = &changes(cell.y + y, cell.x);
    const uint8_t* below = &changes(cell.y + y + 1, cell.x);
    for (int x = 0; x + 1 < cell.width; ++x) {
      const auto edges = [&](const Lumas& lumas) {
        return cv::Vec4i(lumas[y][x + 1] - lumas[y][x], lumas[y + 1][x] - lumas[y][x], 0, 0);
      };
      if ((row[x] & row[x + 1] & below[x]) != 0) match.Add(edges(before), edges(after));
    }
  }
  return std::max(match.before, match.after) >= kFaintestShape * kFaintestShape && !match.InProportion(kSameInCell);
}

// Looks at every cell, because one new digit is lost in the sums over a large area.
bool HoldsNewShape(const ImagePair& pair, const PixelSet& changes, const cv::Rect& box) {
  std::atomic<bool> found = false;
  ForEachInParallel((box.height + kFinestCell - 1) / kFinestCell, [&](int row) {
    for (int x = box.x; x < box.br().x && !found; x += kFinestCell) {
      const cv::Rect cell(x, box.y + row * kFinestCell, kFinestCell + 1, kFinestCell + 1);
      if (ShapesDiffer(pair, changes, cell & box)) found = true;
    }
  });
  return found;
}

}  // namespace

std::vector<Region> FindRegions(const ImagePair& pair, const PixelSet& changes, const cv::Rect& area) {
  std::vector<Region> regions = Group(changes(area), kFinestCell);
  ForEachInParallel(static_cast<int>(regions.size()), [&](int index) {
    Region& region = regions[index];
    region.expected_box = region.box += area.tl();
    region.kind = Classify(pair, changes, region);
  });
  // Apart from the loop above, in which a large region would get only one core.
  for (Region& region : regions) {
    if (region.kind == v1::REGION_KIND_RECOLORED && HoldsNewShape(pair, changes, region.box))
      region.kind = v1::REGION_KIND_CHANGED;
  }
  FindMoves(pair, changes, regions);
  return regions;
}

}  // namespace retake::diff
