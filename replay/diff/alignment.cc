#include "replay/diff/alignment.h"

#include <array>
#include <functional>
#include <limits>
#include <map>
#include <ranges>
#include <set>

namespace retake::diff {
namespace {

constexpr int kStrips = 64;
constexpr int kProbes = 32;
constexpr size_t kMaxOffsets = 6;
// Each row of a gradient is dithered in its own way.
constexpr int kDither = 12;

// Costs, in units of one row that matches nothing.
constexpr float kGapOpening = 2;
constexpr float kRoundingGap = 0.5F;
constexpr float kBusyGapRow = 0.5F;
constexpr float kBlankGapRow = 0.01F;

// How much edge each stretch of a row holds. That depends on its shapes, and hardly on their colours.
struct Signature {
  std::array<int, kStrips> strips{};
  // All bits are set for a strip, unless it holds something that stood still.
  std::array<int, kStrips> loose{};
  // The part of any total that dithering could account for.
  int slack = 0;
};

// The sum of the steps from each pixel of a stretch to the one on its left and the one above.
int SumOfSteps(const Pixel* stretch, const Pixel* above, int count) {
  const auto* own = reinterpret_cast<const uint8_t*>(stretch);
  const auto* left = reinterpret_cast<const uint8_t*>(stretch - 1);
  const auto* up = reinterpret_cast<const uint8_t*>(above);
  int across = 0;
  int down = 0;
  for (size_t index = 0; index < count * sizeof(Pixel); ++index) {
    across += std::abs(own[index] - left[index]);
    down += std::abs(own[index] - up[index]);
  }
  return across + down;
}

std::vector<Signature> Sign(const Image& image) {
  constexpr int kMaxStripWidth = 1024;
  // Four pixels fill a vector register.
  const int width = std::min((image.cols + 4 * kStrips - 1) / (4 * kStrips) * 4, kMaxStripWidth);
  std::vector<Signature> rows(image.rows);
  ForEachInParallel(image.rows, [&](int y) {
    Signature& row = rows[y];
    for (int strip = 0, x = 1; strip < kStrips && x < image.cols; ++strip, x += width) {
      row.strips[strip] = SumOfSteps(image[y] + x, image[std::max(y - 1, 0)] + x, std::min(width, image.cols - x));
    }
    row.loose.fill(-1);
    row.slack = 200 + width * kStrips;
  });
  return rows;
}

// What both images have in one place says nothing of how the rest moved. It may be a column beside the rows, a button
// that floats over them, or what all rows have in common. Below the last change, it says that nothing moved.
void SetAsideWhatStoodStill(std::vector<Signature>& expected, std::vector<Signature>& actual) {
  bool above_change = expected.size() != actual.size();
  for (size_t y = std::min(expected.size(), actual.size()); y-- > 0;) {
    std::array<int, kStrips> loose{};
    for (int strip = 0; strip < kStrips; ++strip) {
      const int least = std::min(expected[y].strips[strip], actual[y].strips[strip]);
      const bool alike = std::abs(expected[y].strips[strip] - actual[y].strips[strip]) <= kDither + least / 16;
      above_change |= !alike;
      loose[strip] = alike && least > 2 * kDither ? 0 : -1;
    }
    if (above_change) expected[y].loose = actual[y].loose = loose;
  }
}

// From 0 for rows that are alike to 1.
float Mismatch(const Signature& a, const Signature& b) {
  int difference = 0;
  int total = 0;
  for (int strip = 0; strip < kStrips; ++strip) {
    const int loose = a.loose[strip] & b.loose[strip];
    difference += std::max(std::abs(a.strips[strip] - b.strips[strip]) - kDither, 0) & loose;
    total += (a.strips[strip] + b.strips[strip]) & loose;
  }
  return std::min(1.0F, 6 * static_cast<float>(difference) / static_cast<float>(total + 6 * a.slack));
}

// Whether a row holds anything but lines that run down through it.
bool IsBusy(const std::vector<Signature>& rows, size_t y) { return Mismatch(rows[y], rows[y > 0 ? y - 1 : 0]) > 0.2F; }

// The distances by which rows may have moved down, the largest first. A sample of the changed rows votes on them.
std::vector<int> LikelyOffsets(const std::vector<Signature>& expected, const std::vector<Signature>& actual) {
  std::vector<int> changed;
  for (int y = 0; y < std::ssize(actual); ++y) {
    if (IsBusy(actual, y) && (y >= std::ssize(expected) || Mismatch(expected[y], actual[y]) > 0.3F))
      changed.push_back(y);
  }
  std::vector<int> probes;
  for (size_t index = 0; index < changed.size(); index += changed.size() / kProbes + 1)
    probes.push_back(changed[index]);
  std::vector<std::vector<std::pair<int, float>>> ballots(probes.size());
  ForEachInParallel(static_cast<int>(probes.size()), [&](int probe) {
    const int y = probes[probe];
    for (int source = 0; source < std::ssize(expected); ++source) {
      const float mismatch = Mismatch(expected[source], actual[y]);
      if (mismatch < 0.4F) ballots[probe].emplace_back(y - source, 1 - 2 * mismatch);
    }
  });
  std::map<int, float> votes;
  for (const auto& [offset, score] : std::views::join(ballots)) votes[offset] += score;
  std::vector<std::pair<float, int>> ranked;
  ranked.reserve(votes.size());
  for (const auto& [offset, score] : votes) ranked.emplace_back(score, offset);
  std::ranges::sort(ranked, std::greater());
  std::set<int> offsets = {0, static_cast<int>(std::ssize(actual) - std::ssize(expected))};
  for (size_t rank = 0; rank < std::min(ranked.size(), kMaxOffsets); ++rank) offsets.insert(ranked[rank].second);
  // A push by a fraction of a pixel is rounded up in some places, and down in others.
  if (!ranked.empty() && std::abs(ranked[0].second) > 2) offsets.insert({ranked[0].second - 1, ranked[0].second + 1});
  return {offsets.rbegin(), offsets.rend()};
}

// What it costs to leave rows out.
class GapCosts {
 public:
  explicit GapCosts(const std::vector<Signature>& rows) {
    for (size_t y = 0; y < rows.size(); ++y)
      above_.push_back(above_.back() + (IsBusy(rows, y) ? kBusyGapRow : kBlankGapRow));
  }

  // Of so many rows that end before `end`.
  double Of(int rows, int end) const { return above_[end] - above_[end - rows]; }

 private:
  std::vector<double> above_ = {0};
};

// The cheapest way to have used so many rows of the actual image, and to stand at one of the offsets.
struct Route {
  double cost = std::numeric_limits<double>::infinity();
  int from_row = 0;
  int from_offset = 0;
};

// `bands` go from the bottom up. Rows that gave way to as many others have changed in place, as blank ones do when they
// lose a border.
void Prepend(Band band, std::vector<Band>& bands) {
  const auto joins = [&](const Band& next) {
    const bool alike = next.expected.empty() == band.expected.empty() && next.actual.empty() == band.actual.empty();
    return alike || (next.expected.size() == band.actual.size() && next.actual.size() == band.expected.size());
  };
  for (; !bands.empty() && joins(bands.back()); bands.pop_back()) {
    band.expected.end = bands.back().expected.end;
    band.actual.end = bands.back().actual.end;
  }
  bands.push_back(band);
}

}  // namespace

std::vector<Band> AlignRows(const Image& expected, const Image& actual) {
  std::vector<Signature> before = Sign(expected);
  std::vector<Signature> after = Sign(actual);
  const GapCosts removal(before);
  const GapCosts insertion(after);
  SetAsideWhatStoodStill(before, after);
  const std::vector<int> offsets = LikelyOffsets(before, after);
  const auto place_of = [&](int offset) {
    return static_cast<int>(std::ranges::find(offsets, offset) - offsets.begin());
  };

  std::vector<Route> routes((actual.rows + 1) * offsets.size());
  const auto route = [&](int y, int place) -> Route& { return routes[y * offsets.size() + place]; };
  route(0, place_of(0)).cost = 0;
  for (int y = 0; y <= actual.rows; ++y) {
    for (int place = 0; place < std::ssize(offsets); ++place) {
      const int source = y - offsets[place];
      if (source < 0 || source > expected.rows) continue;
      const auto consider = [&](int from_row, int from_offset, double cost) {
        cost += route(from_row, from_offset).cost;
        if (cost <= route(y, place).cost) route(y, place) = {cost, from_row, from_offset};
      };
      if (y > 0 && source > 0) {
        // Blank rows that lost a border must not be cheaper to leave out than to match.
        const double left_out = removal.Of(1, source) + insertion.Of(1, y);
        const double ceiling = left_out < kBusyGapRow ? left_out : 1;
        consider(y - 1, place, std::min<double>(Mismatch(before[source - 1], after[y - 1]), ceiling));
      }
      for (int other = 0; other < std::ssize(offsets); ++other) {
        const int gap = offsets[place] - offsets[other];
        const float opening = IsRounding(gap, offsets[other]) ? kRoundingGap : kGapOpening;
        if (gap > 0 && gap <= y) consider(y - gap, other, opening + insertion.Of(gap, y));
        if (gap < 0 && -gap <= source) consider(y, other, opening + removal.Of(-gap, source));
      }
    }
  }

  std::vector<Band> bands;
  for (int y = actual.rows, place = place_of(actual.rows - expected.rows); y > 0 || offsets[place] != 0;) {
    const Route& last = route(y, place);
    Prepend({{last.from_row - offsets[last.from_offset], y - offsets[place]}, {last.from_row, y}}, bands);
    y = last.from_row;
    place = last.from_offset;
  }
  std::ranges::reverse(bands);
  return bands;
}

}  // namespace retake::diff
