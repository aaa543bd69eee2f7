#include "replay/shrink.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <random>

#include "tests/support/support.h"

namespace retake {
namespace {

using ::testing::ElementsAre;

Subset FirstSteps(size_t count) {
  Subset steps(count);
  std::iota(steps.begin(), steps.end(), 0);
  return steps;
}

// Shrinks a run in which a start of the steps fails if `fails` says so.
Subset ShrinkWith(size_t count, size_t jobs, const std::function<bool(const Subset&)>& fails,
                  size_t* trials = nullptr) {
  std::atomic<size_t> tried = 0;
  const Trial trial = [&](const Subset& subset) -> std::optional<size_t> {
    ++tried;
    Subset start;
    for (const size_t step : subset) {
      start.push_back(step);
      if (fails(start)) return start.size();
    }
    return std::nullopt;
  };
  const Subset shortest = Must(Shrink(FirstSteps(count), trial, jobs, [](const Subset&) {}));
  if (trials != nullptr) *trials = tried;
  return shortest;
}

TEST(Shrink, FindsAnyCauseInFewTrials) {
  std::mt19937 random(1);
  for (size_t round = 0; round < 60; ++round) {
    Subset cause;
    std::ranges::sample(FirstSteps(59), std::back_inserter(cause), static_cast<int>(round % 4), random);
    cause.push_back(59);
    size_t trials = 0;
    const auto fails = [&](const Subset& steps) { return std::ranges::includes(steps, cause); };
    EXPECT_EQ(ShrinkWith(60, 1 + round % 2, fails, &trials), cause);
    EXPECT_LE(trials, 10 * cause.size());
  }
}

TEST(Shrink, AnyThreeOfAKindWillDo) {
  const auto fails = [](const Subset& steps) {
    return std::ranges::count_if(steps, [](size_t step) { return step % 10 == 9; }) == 3;
  };
  EXPECT_THAT(ShrinkWith(30, 2, fails), ElementsAre(9, 19, 29));
}

TEST(Shrink, RemovesStepsThatOnlyGoTogether) {
  // Each step but the first and the last opens or closes a dialog, which covers what the last one clicks.
  const auto fails = [](const Subset& steps) {
    return steps.front() == 0 && steps.back() == 41 && steps.size() % 2 == 0;
  };
  for (const size_t jobs : {1, 2, 5}) EXPECT_THAT(ShrinkWith(42, jobs, fails), ElementsAre(0, 41));
}

TEST(Shrink, StopsAtATrialThatCannotRun) {
  const Trial trial = [](const Subset&) { return absl::UnavailableError("no browser"); };
  EXPECT_THAT(Shrink(FirstSteps(9), trial, 2, [](const Subset&) {}),
              FailsWith(absl::StatusCode::kUnavailable, "no browser"));
}

}  // namespace
}  // namespace retake
