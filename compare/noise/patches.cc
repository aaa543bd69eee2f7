#include "compare/noise/patches.h"

#include <span>
#include <utility>

namespace retake::compare {
namespace {

// A long stroke is judged in pieces, so that noise on one part cannot hide a change in another.
constexpr size_t kMaxPatchSize = 192;
// Threads share the image in slices of so many rows.
constexpr int kSliceRows = 96;
// How far a patch may grow out of the slice in which it starts. Its judge looks further.
constexpr int kOvergrowth = kSliceRows / 2 - kSpotMargin;

// Gathers the undecided pixels that are connected to `start` into `patch`, and decides them.
void DecidePatch(cv::Point start, cv::Range slice, Patch& patch, Verdicts& verdicts, PatchJudge judge) {
  const auto stride = static_cast<ptrdiff_t>(verdicts.step);
  int suspects = static_cast<int>(std::exchange(verdicts(start), kPassed) == kSuspect);
  ptrdiff_t touching = 0;
  patch = {start};
  for (size_t next = 0; next < patch.size() && patch.size() < kMaxPatchSize; ++next) {
    const cv::Point point = patch[next];
    if (point.y < slice.start - kOvergrowth || point.y >= slice.end + kOvergrowth) continue;
    uint8_t* const own = &verdicts(point);
    bool touches_change = false;
    for (const int dy : {-1, 0, 1}) {
      for (const int dx : {-1, 0, 1}) {
        uint8_t& neighbour = own[dy * stride + dx];
        touches_change |= IsChanged(neighbour);
        if (!IsUndecided(neighbour)) continue;
        suspects += static_cast<int>(std::exchange(neighbour, kPassed) == kSuspect);
        patch.push_back(point + cv::Point(dx, dy));
      }
    }
    touching += static_cast<int>(touches_change);
  }
  // A long stroke that merely ends at a change is no part of it.
  constexpr ptrdiff_t kPixelsPerTouch = 16;
  const Verdict verdict = touching * kPixelsPerTouch >= std::ssize(patch) ? kAdjoining : judge(patch, suspects);
  for (const cv::Point& point : patch) verdicts(point) = verdict;
}

void DecideSlice(cv::Range slice, Verdicts& verdicts, PatchJudge judge) {
  Patch patch;
  for (int y = slice.start; y < slice.end; ++y) {
    const std::span row(verdicts[y], verdicts.cols);
    const auto for_each_undecided = [&](auto visit) {
      for (auto own = row.begin(); (own = std::find_if(own, row.end(), IsUndecided)) != row.end(); ++own) visit(&*own);
    };
    // A stroke that changed in the row above goes on into this one.
    for_each_undecided([&](uint8_t* own) {
      const uint8_t* above = own - verdicts.step;
      if (const uint8_t rule = std::max({above[-1], above[0], above[1]}); IsChangedPatch(rule)) *own = rule;
    });
    for_each_undecided([&](const uint8_t* own) {
      DecidePatch({static_cast<int>(own - row.data()), y}, slice, patch, verdicts, judge);
    });
  }
}

}  // namespace

void JudgePatches(Verdicts& verdicts, PatchJudge judge) {
  const int slices = (verdicts.rows + kSliceRows - 1) / kSliceRows;
  // The patches of every other slice cannot meet, so those are decided side by side.
  for (const int first : {0, 1}) {
    ForEachInParallel((slices - first + 1) / 2, [&](int index) {
      const int top = (first + 2 * index) * kSliceRows;
      DecideSlice({top, std::min(top + kSliceRows, verdicts.rows)}, verdicts, judge);
    });
  }
}

}  // namespace retake::compare
