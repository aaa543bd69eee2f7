#include "compare/gathering.h"

#include <array>
#include <bit>
#include <utility>

#include <opencv2/imgproc.hpp>

namespace retake::compare {
namespace {

constexpr int kBandRows = 96;
// How far a patch may grow out of the band in which it starts. Its judge looks further.
constexpr int kOvergrowth = kBandRows / 2 - kSpotMargin;

constexpr std::array<std::pair<int, int>, 8> kNeighbours = {
    {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}};

// The verdicts of a pixel's neighbours, one in each byte.
class Neighbourhood {
 public:
  Neighbourhood(const uint8_t* verdict, ptrdiff_t stride) {
    for (const auto& [dx, dy] : kNeighbours) bytes_ = std::rotr(bytes_ | verdict[dy * stride + dx], 8);
  }

  // These set the lowest bit in the byte of each such neighbour. kChanged has the bit of kRedrawn too.
  uint64_t changed() const { return Having(kRedrawn); }
  uint64_t undecided() const { return (Having(kDoubtful) | Having(kSuspect)) & ~changed(); }

 private:
  uint64_t Having(uint8_t bit) const { return bytes_ / bit & 0x0101'0101'0101'0101; }

  uint64_t bytes_ = 0;
};

struct Gathered {
  Patch patch;
  int suspects = 0;
  // How many of its pixels touch a change.
  int touching = 0;

  // A long stroke that merely ends at a change is no part of it.
  bool LinesChange() const {
    constexpr ptrdiff_t kRarity = 16;
    return touching * kRarity >= std::ssize(patch);
  }
};

// Gathers the undecided pixels that are connected to `start`, in `band`.
Gathered GatherFrom(cv::Point start, cv::Range band, Verdicts& verdicts) {
  // Copies, which need not be read anew after each verdict is written.
  uint8_t* const origin = verdicts.data;
  const auto stride = static_cast<ptrdiff_t>(verdicts.step);
  thread_local std::array<cv::Point, kMaxPatchSize> queue;
  size_t size = 0;
  int suspects = 0;
  int touching = 0;
  const auto take = [&](cv::Point point) {
    suspects += static_cast<int>(std::exchange(origin[point.y * stride + point.x], kGathered) == kSuspect);
    queue[size++] = point;
  };
  take(start);
  for (size_t next = 0; next < size && size + kNeighbours.size() < queue.size(); ++next) {
    const cv::Point point = queue[next];
    if (point.y < band.start - kOvergrowth || point.y >= band.end + kOvergrowth) continue;
    const Neighbourhood around(&origin[point.y * stride + point.x], stride);
    touching += static_cast<int>(around.changed() != 0);
    for (uint64_t left = around.undecided(); left != 0; left &= left - 1) {
      const auto& [dx, dy] = kNeighbours[std::countr_zero(left) / 8];
      take(point + cv::Point(dx, dy));
    }
  }
  return {{queue.begin(), queue.begin() + size}, suspects, touching};
}

// Carries the redrawn strokes of the row above into this one. Says whether that leaves any pixel undecided.
bool FollowStrokes(int y, Verdicts& verdicts) {
  Quad left = {};
  for (uint8_t* first = verdicts[y]; first < verdicts[y] + verdicts.cols; first += sizeof(Quad)) {
    const auto is_redrawn = [above = first - verdicts.step](int dx) {
      return LoadQuad(above + dx) == uint8_t{kRedrawn};
    };
    Quad own = LoadQuad(first);
    const auto undecided = own == uint8_t{kDoubtful} || own == uint8_t{kSuspect};
    const auto followed = undecided & (is_redrawn(-1) | is_redrawn(0) | is_redrawn(1));
    own = followed ? uint8_t{kRedrawn} : own;
    std::memcpy(first, &own, sizeof own);
    left |= std::bit_cast<Quad>(undecided & ~followed);
  }
  return std::bit_cast<std::array<uint64_t, 2>>(left) != std::array<uint64_t, 2>{};
}

void DecideRows(cv::Range rows, Verdicts& verdicts, PatchJudge is_change) {
  for (int y = rows.start; y < rows.end; ++y) {
    if (!FollowStrokes(y, verdicts)) continue;
    uint8_t* const row = verdicts[y];
    uint8_t* const end = row + verdicts.cols;
    for (uint8_t* next = row; (next = std::find_if(next, end, IsUndecided)) != end;) {
      const Gathered found = GatherFrom({static_cast<int>(next - row), y}, rows, verdicts);
      const bool lining = found.LinesChange();
      if (!lining && !is_change(found.patch, found.suspects)) continue;
      for (const cv::Point& point : found.patch) verdicts(point) = lining ? kChanged : kRedrawn;
    }
  }
}

}  // namespace

void DecideByPatch(Verdicts& verdicts, PatchJudge is_change) {
  const int bands = (verdicts.rows + kBandRows - 1) / kBandRows;
  // The patches of every other band cannot meet, so those are decided side by side.
  for (const int first : {0, 1}) {
    ForEachInParallel((bands - first + 1) / 2, [&](int index) {
      const int top = (first + 2 * index) * kBandRows;
      DecideRows({top, std::min(top + kBandRows, verdicts.rows)}, verdicts, is_change);
    });
  }
  // A patch that passed stayed marked until now, as evidence on its neighbours.
  cv::threshold(verdicts, verdicts, kGathered, kChanged, cv::THRESH_BINARY);
}

}  // namespace retake::compare
