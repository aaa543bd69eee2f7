#include "replay/diff/gathering.h"

#include <array>
#include <bit>
#include <iterator>
#include <utility>

#include <opencv2/imgproc.hpp>

#include "replay/diff/sampling.h"

namespace retake::diff {
namespace {

constexpr int kBandRows = 96;
// How far a patch may grow out of the band in which it starts. It looks one row further.
constexpr int kOvergrowth = kBandRows / 2 - 1;

constexpr std::array<std::pair<int, int>, 8> kNeighbours = {
    {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}};

// The verdicts of a pixel's neighbours, one in each byte.
class Neighbourhood {
 public:
  Neighbourhood(const uint8_t* verdict, ptrdiff_t stride) {
    for (const auto& [dx, dy] : kNeighbours) bytes_ = std::rotr(bytes_ | verdict[dy * stride + dx], 8);
  }

  // These set the lowest bit in the byte of each such neighbour.
  uint64_t changed() const { return Having(0x80); }
  uint64_t undecided() const { return (Having(kDoubtful) | Having(kSuspect)) & ~changed(); }

 private:
  uint64_t Having(uint8_t bit) const { return bytes_ / bit & 0x0101'0101'0101'0101; }

  uint64_t bytes_ = 0;
};

// Gathers the undecided pixels that are connected to `start`, in `band`. Those beside a change are a part of it.
Case GatherFrom(cv::Point start, cv::Range band, PixelSet& verdicts) {
  // Copies, which need not be read anew after each verdict is written.
  uint8_t* const origin = verdicts.data;
  const auto stride = static_cast<ptrdiff_t>(verdicts.step);
  thread_local std::array<cv::Point, kMaxPatchSize> queue;
  size_t size = 0;
  int suspects = 0;
  bool changed = false;
  const auto take = [&](cv::Point point) {
    suspects += static_cast<int>(std::exchange(origin[point.y * stride + point.x], kGathered) == kSuspect);
    queue[size++] = point;
  };
  take(start);
  for (size_t next = 0; next < size && size + kNeighbours.size() < queue.size(); ++next) {
    const cv::Point point = queue[next];
    if (point.y < band.start - kOvergrowth || point.y >= band.end + kOvergrowth) continue;
    const Neighbourhood around(&origin[point.y * stride + point.x], stride);
    changed |= around.changed() != 0;
    for (uint64_t left = around.undecided(); left != 0; left &= left - 1) {
      const auto& [dx, dy] = kNeighbours[std::countr_zero(left) / 8];
      take(point + cv::Point(dx, dy));
    }
  }
  return {{queue.begin(), queue.begin() + size}, suspects, changed};
}

// Noise makes the odd suspect among many differing pixels.
bool HasManySuspects(const Case& open) {
  constexpr int kMinSuspects = 6;
  constexpr ptrdiff_t kRarity = 16;
  return open.suspects >= kMinSuspects && open.suspects * kRarity >= std::ssize(open.patch);
}

std::vector<Case> GatherRows(const ImagePair& pair, cv::Range rows, Verdicts& verdicts) {
  std::vector<Case> open;
  for (int y = rows.start; y < rows.end; ++y) {
    for (const int x : verdicts.undecided[y]) {
      if (!IsUndecided(verdicts.pixels(y, x))) continue;
      Case gathered = GatherFrom({x, y}, rows, verdicts.pixels);
      if (!gathered.changed && HasManySuspects(gathered))
        gathered.changed = !IsResampledPath(pair, cv::boundingRect(gathered.patch));
      if (gathered.changed) {
        Close(gathered, verdicts);
      } else {
        open.push_back(std::move(gathered));
      }
    }
  }
  return open;
}

}  // namespace

std::vector<Case> GatherCases(const ImagePair& pair, Verdicts& verdicts) {
  const int bands = (verdicts.pixels.rows + kBandRows - 1) / kBandRows;
  std::vector<std::vector<Case>> gathered(bands);
  // The patches of every other band cannot meet, so those are gathered side by side.
  for (const int first : {0, 1}) {
    ForEachInParallel((bands - first + 1) / 2, [&](int index) {
      const int band = first + 2 * index;
      gathered[band] =
          GatherRows(pair, {band * kBandRows, std::min((band + 1) * kBandRows, verdicts.pixels.rows)}, verdicts);
    });
  }
  std::vector<Case> open;
  for (std::vector<Case>& cases : gathered) std::ranges::move(cases, std::back_inserter(open));
  return open;
}

void Close(const Case& judged, Verdicts& verdicts) {
  const Verdict verdict = judged.changed ? kChanged : kUnchanged;
  for (const cv::Point& point : judged.patch) verdicts.pixels(point) = verdict;
}

}  // namespace retake::diff
