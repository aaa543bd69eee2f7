#include "compare/rows/alignment.h"

#include <functional>
#include <limits>
#include <ranges>
#include <set>

#include "compare/rows/signature.h"

namespace retake::compare {
namespace {

constexpr int kProbes = 32;
constexpr size_t kMaxOffsets = 6;

// Costs, in units of one row that matches nothing.
constexpr float kGapOpening = 2;
constexpr float kRoundingGap = 0.5F;
constexpr float kBusyGapRow = 0.5F;
constexpr float kBlankGapRow = 0.01F;
constexpr double kTie = 1e-6;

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
  std::vector<int> sources;
  for (int y = 0; y < std::ssize(expected); ++y) {
    if (y == 0 || expected[y].strips != expected[y - 1].strips) sources.push_back(y);
  }
  std::vector<std::vector<std::pair<int, float>>> ballots(probes.size());
  ForEachInParallel(static_cast<int>(probes.size()), [&](int probe) {
    const int y = probes[probe];
    for (const int source : sources) {
      const float mismatch = Mismatch(expected[source], actual[y]);
      if (mismatch < 0.4F) ballots[probe].emplace_back(y - source, 1 - 2 * mismatch);
    }
  });
  std::vector<float> votes(expected.size() + actual.size());
  for (const auto& [offset, score] : std::views::join(ballots)) votes[offset + expected.size()] += score;
  std::vector<std::pair<float, int>> ranked;
  for (int index = 0; index < std::ssize(votes); ++index) {
    if (votes[index] > 0) ranked.emplace_back(votes[index], index - std::ssize(expected));
  }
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

std::vector<Band> AlignRows(const Image& expected, const Image& actual, Columns columns) {
  const auto sign = columns == Columns::kInPlace ? SignByStrips : SignByTotals;
  std::vector<Signature> before = sign(expected);
  std::vector<Signature> after = sign(actual);
  const GapCosts removal(before);
  const GapCosts insertion(after);
  if (columns == Columns::kInPlace) SetAsideWhatStoodStill(before, after);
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
        // A push starts as early as it can and ends as late, so that it takes in rows too faint to have a signature.
        const bool ends_push = std::abs(offsets[place]) < std::abs(offsets[from_offset]);
        if (cost < route(y, place).cost + (ends_push ? kTie : -kTie)) route(y, place) = {cost, from_row, from_offset};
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

}  // namespace retake::compare
