#include "compare/regions/kinds.h"

#include <atomic>
#include <cmath>
#include <numeric>
#include <span>

namespace retake::compare {
namespace {

// About the size of a digit.
constexpr int kShapeCell = 8;
// A cell holds a shape if its edges amount to one step of this many tenths of a level.
constexpr int64_t kFaintestShape = 1'500;
// The least correlation of edges that are the same shapes. In one cell, rasteriser noise weighs more.
constexpr double kSameInRegion = 0.9;
constexpr double kSameInCell = 0.8;

// Brightness, in tenths of a level.
int Luma(const Pixel& pixel) { return 3 * pixel[0] + 5 * pixel[1] + 2 * pixel[2] - 10 * pixel[3]; }

// The steps in brightness from a pixel to its four neighbours.
cv::Vec4i Edges(const Image& image, cv::Point point) {
  const int own = Luma(image(point));
  const auto step = [&](int dx, int dy) { return Luma(Nearest(image, point + cv::Point(dx, dy))) - own; };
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
  SampleChanges(changes, region,
                [&](cv::Point point) { match.Add(Edges(pair.expected, point), Edges(pair.actual, point)); });
  if (match.InProportion(kSameInRegion)) return v1::REGION_KIND_RECOLORED;
  if (10 * match.before < match.after) return v1::REGION_KIND_ADDED;
  if (10 * match.after < match.before) return v1::REGION_KIND_REMOVED;
  return v1::REGION_KIND_CHANGED;
}

// An EdgeMatch for each column of a strip. Loops over arrays of small numbers vectorise.
struct ColumnMatches {
  explicit ColumnMatches(int width) : before(width), after(width), shared(width) {}

  std::vector<int> before;
  std::vector<int> after;
  std::vector<int> shared;
};

cv::Mat_<int16_t> Lumas(const Image& image) {
  cv::Mat_<int16_t> lumas(image.size());
  for (int y = 0; y < image.rows; ++y) std::transform(image[y], image[y] + image.cols, lumas[y], Luma);
  return lumas;
}

// Only the edges between changed pixels count. The outline of what kept its colour, such as a white card on a page
// that turned grey, is not among them.
ColumnMatches MatchColumns(const ImagePair& pair, const PixelSet& changes, const cv::Rect& strip) {
  const cv::Mat_<int16_t> before = Lumas(pair.expected(strip));
  const cv::Mat_<int16_t> after = Lumas(pair.actual(strip));
  const int width = strip.width - 1;
  ColumnMatches columns(width);
  for (int y = 0; y + 1 < strip.height; ++y) {
    const uint8_t* changed = &changes(strip.y + y, strip.x);
    const uint8_t* changed_below = &changes(strip.y + y + 1, strip.x);
    const int16_t* old_row = before[y];
    const int16_t* new_row = after[y];
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (int x = 0; x < width; ++x) {
      const auto counts = static_cast<int16_t>((changed[x] & changed[x + 1] & changed_below[x]) != 0 ? -1 : 0);
      const auto edge = [&](const int16_t* row, int way) {
        return static_cast<int16_t>((row[x + way] - row[x]) & counts);
      };
      const auto dot = [&](const int16_t* a, const int16_t* b) {
        return edge(a, 1) * edge(b, 1) + edge(a, strip.width) * edge(b, strip.width);
      };
      columns.before[x] += dot(old_row, old_row);
      columns.after[x] += dot(new_row, new_row);
      columns.shared[x] += std::abs(dot(old_row, new_row));
    }
  }
  return columns;
}

// Whether any cell of a strip has other edges than before.
bool HasNewCell(const ColumnMatches& columns) {
  for (size_t first = 0; first < columns.shared.size(); first += kShapeCell) {
    const auto sum = [&](std::span<const int> values) {
      return std::accumulate(&values[first], values.data() + std::min(first + kShapeCell, values.size()), int64_t{0});
    };
    const EdgeMatch match{sum(columns.before), sum(columns.after), sum(columns.shared)};
    if (std::max(match.before, match.after) >= kFaintestShape * kFaintestShape && !match.InProportion(kSameInCell))
      return true;
  }
  return false;
}

// Looks at every cell, because one new digit is lost in the sums over a large area.
bool HoldsNewShape(const ImagePair& pair, const PixelSet& changes, const cv::Rect& box) {
  std::atomic<bool> found = false;
  ForEachInParallel((box.height + kShapeCell - 1) / kShapeCell, [&](int row) {
    const cv::Rect strip = cv::Rect(box.x, box.y + row * kShapeCell, box.width, kShapeCell + 1) & box;
    if (!found && HasNewCell(MatchColumns(pair, changes, strip))) found = true;
  });
  return found;
}

}  // namespace

void ClassifyRegions(const ImagePair& pair, const PixelSet& changes, std::vector<Region>& regions) {
  ForEachInParallel(static_cast<int>(regions.size()),
                    [&](int index) { regions[index].kind = Classify(pair, changes, regions[index]); });
  // Apart from the loop above, in which a large region would get only one core.
  for (Region& region : regions) {
    if (region.kind == v1::REGION_KIND_RECOLORED && HoldsNewShape(pair, changes, region.box))
      region.kind = v1::REGION_KIND_CHANGED;
  }
}

}  // namespace retake::compare
