#include "compare/rows/cells.h"

#include <optional>
#include <ranges>
#include <span>

#include "compare/norms.h"
#include "compare/rows/shift.h"

namespace retake::compare {
namespace {

// Taller content is no line of cells.
constexpr int kMaxLineHeight = 128;

// Cuts `area` where blank rows start and end, and gives the parts that hold changes. Upright lines may run through
// blank rows.
std::vector<cv::Rect> ChangedLines(const ImagePair& pair, const PixelSet& changes, const cv::Rect& area) {
  // Fewer rows can be alike in a word too.
  constexpr int kMinBlank = 5;
  std::vector<uint8_t> repeats(area.height + kMinBlank, 1);
  ForEachInParallel(area.height - 1, [&](int row) {
    const cv::Rect two(area.x, area.y + row, area.width, 2);
    repeats[row] =
        static_cast<uint8_t>(IsEmptySpace(pair.expected(two), kRounding) && IsEmptySpace(pair.actual(two), kRounding));
  });
  // Whether so many rows are alike, from this one on.
  const auto alike = [&](int y, int rows) {
    return std::ranges::min(std::span(repeats).subspan(y - area.y, rows - 1)) != 0;
  };
  std::vector<cv::Rect> lines;
  for (int top = area.y; top < area.br().y;) {
    const int limit = std::min(top + kMaxLineHeight, area.br().y);
    const bool blank = alike(top, kMinBlank);
    int end = top + 1;
    while (end < limit && (blank ? alike(end - 1, 2) : !alike(end, kMinBlank))) ++end;
    const cv::Rect line(area.x - kLineHeight, top, area.width + 2 * kLineHeight, end - top);
    if (CountIn(changes, line) > 0) lines.push_back(line & Bounds(changes));
    top = end;
  }
  return lines;
}

std::vector<cv::Range> JoinLetters(const std::vector<cv::Range>& runs) {
  constexpr int kLetterGap = 4;
  std::vector<cv::Range> words;
  for (const cv::Range& run : runs) {
    if (words.empty() || run.start - words.back().end >= kLetterGap) words.push_back(run);
    words.back().end = run.end;
  }
  return words;
}

// The cells of one line that shifted.
class ShiftedLine {
 public:
  ShiftedLine(const ImagePair& pair, const PixelSet& changes, const cv::Rect& box)
      : left_(box.x), changes_(changes(box)), unexplained_(PixelSet::zeros(1, box.width)) {
    const ImagePair line{pair.expected(box), pair.actual(box)};
    const std::vector<cv::Range> sources = InkedRuns(line.expected);
    PixelSet gone = unexplained_.clone();
    for (const cv::Range& source : sources) gone.colRange(source) = 255;
    const std::vector<cv::Range> before = JoinLetters(sources);
    const std::vector<cv::Range> after = JoinLetters(InkedRuns(line.actual));
    for (size_t index = 0; index < after.size(); ++index) {
      const cv::Range& cell = after[index];
      const int pixels = cv::countNonZero(changes_.colRange(cell));
      // Borders look alike, and so may cells.
      const int likely = before.size() == after.size() ? cell.start - before[index].start
                         : cells.empty()               ? 0
                                                       : cells.back().shift.x;
      const std::optional<int> shift = pixels == 0 ? 0 : FindShift(line, cell, sources, likely);
      if (!shift) {
        unexplained_.colRange(cell) = 255;
        continue;
      }
      gone.colRange((cv::Range(cell.start - 2, cell.end + 2) - *shift) & cv::Range(0, box.width)) = 0;
      const cv::Rect place(box.x + cell.start, box.y, cell.size(), box.height);
      if (pixels > 0)
        cells.push_back({v1::REGION_KIND_MOVED, place, place - cv::Point(*shift, 0), pixels, {*shift, 0}});
    }
    unexplained_ |= gone;
  }

  // Whether a word shifted, and little else changed. Two different rows may have a word in common.
  bool IsLaidOutAnew() const {
    const auto is_word = [](const Region& cell) {
      return cell.box.width > kLineHeight && cell.box.height > kLineHeight / 4;
    };
    PixelSet others;
    cv::reduce(changes_, others, 0, cv::REDUCE_MAX);
    const int changed = cv::countNonZero(others);
    for (const Region& cell : cells) {
      for (const cv::Rect& place : {cell.box, cell.expected_box})
        others(cv::Rect(place.x - left_, 0, place.width, 1) & Bounds(others)) = 0;
    }
    return std::ranges::any_of(cells, is_word) && 2 * cv::countNonZero(others) < changed;
  }

  // The ground between cells that shifted is explained with them.
  void ClearExplained() {
    if (cells.empty()) return;
    for (int y = 0; y < changes_.rows; ++y) cv::bitwise_and(changes_.row(y), unexplained_, changes_.row(y));
  }

  std::vector<Region> cells;

 private:
  int left_;
  PixelSet changes_;
  // The columns with ink that came or went.
  PixelSet unexplained_;
};

}  // namespace

bool StartsWithShiftedCell(const ImagePair& pair, const PixelSet& changes, const cv::Rect& area) {
  // The first lines may hold only borders.
  constexpr int kFirstRows = 64;
  return std::ranges::any_of(
      ChangedLines(pair, changes, {area.x, area.y, area.width, std::min(area.height, kFirstRows)}),
      [&](const cv::Rect& line) { return ShiftedLine(pair, changes, line).IsLaidOutAnew(); });
}

std::vector<Region> TakeOutShiftedCells(const ImagePair& pair, PixelSet& changes, const cv::Rect& area) {
  const std::vector<cv::Rect> lines = ChangedLines(pair, changes, area);
  std::vector<std::vector<Region>> cells(lines.size());
  ForEachInParallel(static_cast<int>(lines.size()), [&](int index) {
    ShiftedLine line(pair, changes, lines[index]);
    line.ClearExplained();
    cells[index] = std::move(line.cells);
  });
  const auto all = std::views::join(cells);
  return {all.begin(), all.end()};
}

std::vector<Region> JoinIntoColumns(const std::vector<Region>& cells) {
  std::vector<Region> columns;
  for (const Region& cell : cells) {
    // A shift by a fraction of a pixel is rounded either way.
    const auto column =
        std::ranges::find_if(columns, [&](const Region& other) { return std::abs(other.shift.x - cell.shift.x) <= 1; });
    column == columns.end() ? columns.push_back(cell) : column->Absorb(cell);
  }
  // Scraps, such as the corners of a box, match by chance.
  constexpr int kMinColumnPixels = 40;
  std::erase_if(columns, [](const Region& column) { return column.pixels < kMinColumnPixels; });
  return columns;
}

}  // namespace retake::compare
