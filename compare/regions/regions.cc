#include "compare/regions/regions.h"

#include <bit>
#include <utility>

#include <opencv2/imgproc.hpp>

#include "compare/norms.h"
#include "compare/regions/kinds.h"
#include "compare/regions/motion.h"

namespace retake::compare {
namespace {

// Changes in neighbouring squares are one region. At this size, so are the words of a line.
constexpr int kFinestSquare = 8;

// The changed pixels of each square of a grid.
struct Squares {
  explicit Squares(cv::Size grid) : boxes(grid.area()), counts(cv::Mat_<int>::zeros(grid)) {}

  cv::Rect& box(int row, int column) { return boxes[row * counts.cols + column]; }

  std::vector<cv::Rect> boxes;
  cv::Mat_<int> counts;
};

cv::Size GridOver(cv::Size size, int square) { return (size + cv::Size(square - 1, square - 1)) / square; }

void GatherSquare(const PixelSet& changes, int row, int column, Squares& squares) {
  const cv::Rect square =
      cv::Rect(column * kFinestSquare, row * kFinestSquare, kFinestSquare, kFinestSquare) & Bounds(changes);
  constexpr uint64_t kOnes = 0x0101'0101'0101'0101;
  // A byte for each column, which counts its changed pixels, and a bit for each row that has any.
  uint64_t columns = 0;
  unsigned rows = 0;
  for (int y = 0; y < square.height; ++y) {
    uint64_t pixels = 0;
    const uint8_t* first = &changes(square.y + y, square.x);
    square.width == kFinestSquare ? std::memcpy(&pixels, first, kFinestSquare)
                                  : std::memcpy(&pixels, first, square.width);
    columns += pixels & kOnes;
    rows |= static_cast<unsigned>(pixels != 0) << y;
  }
  if (rows == 0) return;
  const cv::Point first(std::countr_zero(columns) / 8, std::countr_zero(rows));
  const cv::Point end(kFinestSquare - std::countl_zero(columns) / 8, static_cast<int>(std::bit_width(rows)));
  squares.box(row, column) = cv::Rect(first, end) + square.tl();
  squares.counts(row, column) = static_cast<int>(columns * kOnes >> 56);
}

Squares GatherSquares(const PixelSet& changes) {
  Squares squares(GridOver(changes.size(), kFinestSquare));
  ForEachInParallel(squares.counts.rows, [&](int row) {
    for (int column = 0; column < squares.counts.cols; ++column) GatherSquare(changes, row, column, squares);
  });
  return squares;
}

std::vector<Region> Group(Squares squares, size_t most) {
  cv::Mat_<int> labels;
  std::vector<Region> regions(cv::connectedComponents(squares.counts > 0, labels) - 1);
  Squares coarser(GridOver(labels.size(), 2));
  for (int row = 0; row < labels.rows; ++row) {
    for (int column = 0; column < labels.cols; ++column) {
      if (labels(row, column) == 0) continue;
      const auto add_to = [&](cv::Rect& box, int& pixels) {
        box |= squares.box(row, column);
        pixels += squares.counts(row, column);
      };
      add_to(regions[labels(row, column) - 1].box, regions[labels(row, column) - 1].pixels);
      add_to(coarser.box(row / 2, column / 2), coarser.counts(row / 2, column / 2));
    }
  }
  return regions.size() > most ? Group(std::move(coarser), most) : regions;
}

bool HasUprightEdge(const Image& part) {
  return part.cols > 1 && !AreWithin(part.colRange(1, part.cols), part.colRange(0, part.cols - 1), kClearStep);
}

// Whether two regions that came or went are cells of one row: in line, where the other image has nothing.
bool AreInOneRow(const ImagePair& pair, const Region& a, const Region& b) {
  const cv::Rect both = a.box | b.box;
  return 2 * both.height <= a.box.height + b.box.height + std::max(a.box.height, b.box.height) &&
         !HasUprightEdge((a.kind == v1::REGION_KIND_ADDED ? pair.expected : pair.actual)(both));
}

// The lines of a paragraph came or went together, and so did the cells of a row.
void JoinLines(const ImagePair& pair, std::vector<Region>& regions) {
  std::ranges::stable_sort(regions, {}, [](const Region& region) { return region.box.y; });
  for (auto line = regions.begin(); line != regions.end(); ++line) {
    if (line->kind != v1::REGION_KIND_ADDED && line->kind != v1::REGION_KIND_REMOVED) continue;
    const auto belongs = [&](const Region& next) {
      return line->pixels > 0 && next.pixels > 0 && next.kind == line->kind &&
             (!(next.box & Grown(line->box, 3 * kLineHeight / 2)).empty() || AreInOneRow(pair, *line, next));
    };
    for (auto next = line; (next = std::find_if(line + 1, regions.end(), belongs)) != regions.end();) {
      line->Absorb(std::exchange(*next, {}));
    }
  }
  std::erase_if(regions, [](const Region& region) { return region.pixels == 0; });
}

}  // namespace

std::vector<Region> GroupChanges(const ImagePair& pair, const PixelSet& changes, const cv::Rect& area, size_t most) {
  std::vector<Region> regions = Group(GatherSquares(changes(area)), most);
  for (Region& region : regions) region.expected_box = region.box += area.tl();
  ClassifyRegions(pair, changes, regions);
  return regions;
}

std::vector<Region> FindRegions(const ImagePair& pair, const PixelSet& changes, const cv::Rect& area) {
  constexpr size_t kMaxRegions = 40;
  std::vector<Region> regions = GroupChanges(pair, changes, area, kMaxRegions);
  FindMoves(pair, changes, regions);
  JoinLines(pair, regions);
  return regions;
}

}  // namespace retake::compare
