#include "replay/diff/regions.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "replay/diff/motion.h"

namespace retake::diff {
namespace {

// Changes in neighbouring cells are one region. At this size, so are the words of a line.
constexpr int kFinestCell = 8;
constexpr int kMaxRegions = 40;
// A region is classified from about this many of its pixels.
constexpr int kSampleSize = 2'000;
// In levels: the least step that outlines a shape, and the most that a plain area varies.
constexpr int kOutlineStep = 48;
constexpr int kPlainRange = 8;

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

// The steps in brightness, in tenths of a level, from a pixel to its four neighbours.
cv::Vec4i Edges(const Image& image, int x, int y) {
  const auto brightness = [&](int dx, int dy) {
    const Pixel& pixel = Nearest(image, x + dx, y + dy);
    return 3 * pixel[0] + 5 * pixel[1] + 2 * pixel[2] - 10 * pixel[3];
  };
  const int own = brightness(0, 0);
  return {brightness(-1, 0) - own, brightness(1, 0) - own, brightness(0, -1) - own, brightness(0, 1) - own};
}

// Whether one image has an outline between two neighbours, in an area that is plain in the other.
bool OutlinedOnlyIn(const Image& image, const Image& other, cv::Point a, cv::Point b) {
  return !Equal(image(a), image(b)) && Distance(image(a), image(b)) >= kOutlineStep &&
         Contrast(other, a.x, a.y, 1) <= kPlainRange && Contrast(other, b.x, b.y, 1) <= kPlainRange;
}

// Whether a shape came or went among the changed pixels. It looks at each, as a sample would miss a digit on a large
// area. The outline of what kept its colour, such as a white card on a page that turned grey, does not count.
bool HoldsNewShape(const ImagePair& pair, const PixelSet& changes, const cv::Rect& box) {
  const auto outlined = [&](cv::Point a, cv::Point b) {
    return changes(a) != 0 && changes(b) != 0 &&
           (OutlinedOnlyIn(pair.expected, pair.actual, a, b) || OutlinedOnlyIn(pair.actual, pair.expected, a, b));
  };
  for (int y = box.y; y + 1 < box.br().y; ++y) {
    for (int x = box.x; x + 1 < box.br().x; ++x) {
      if (outlined({x, y}, {x + 1, y}) || outlined({x, y}, {x, y + 1})) return true;
    }
  }
  return false;
}

// Edges that only one image has were added or removed. Edges that both have, in proportion, were recoloured.
v1::RegionKind Classify(const ImagePair& pair, const PixelSet& changes, const Region& region) {
  double before = 0;
  double after = 0;
  double shared = 0;
  const int stride = static_cast<int>(std::sqrt(region.pixels / kSampleSize)) + 1;
  for (int y = region.box.y; y < region.box.br().y; y += stride) {
    for (int x = region.box.x; x < region.box.br().x; x += stride) {
      if (changes(y, x) == 0) continue;
      const cv::Vec4i old_edges = Edges(pair.expected, x, y);
      const cv::Vec4i new_edges = Edges(pair.actual, x, y);
      before += old_edges.dot(old_edges);
      after += new_edges.dot(new_edges);
      shared += std::abs(old_edges.dot(new_edges));
    }
  }
  if (shared >= 0.9 * std::sqrt(before * after) && (before == 0) == (after == 0))
    return HoldsNewShape(pair, changes, region.box) ? v1::REGION_KIND_CHANGED : v1::REGION_KIND_RECOLORED;
  if (before < 0.1 * after) return v1::REGION_KIND_ADDED;
  if (after < 0.1 * before) return v1::REGION_KIND_REMOVED;
  return v1::REGION_KIND_CHANGED;
}

}  // namespace

std::vector<Region> FindRegions(const ImagePair& pair, const PixelSet& changes, const cv::Rect& area) {
  std::vector<Region> regions = Group(changes(area), kFinestCell);
  ForEachInParallel(static_cast<int>(regions.size()), [&](int index) {
    Region& region = regions[index];
    region.expected_box = region.box += area.tl();
    region.kind = Classify(pair, changes, region);
  });
  FindMoves(pair, changes, regions);
  return regions;
}

}  // namespace retake::diff
