#include "service/bench/statistics.h"

#include <random>

#include "tests/support/support.h"

namespace retake {
namespace {

// Latencies as they come: skewed to the right of `median`.
v1::Benchmark Measured(double median, int rounds, std::mt19937& random, const char* action = "click #buy") {
  std::lognormal_distribution<double> spread(0, 0.25);
  std::vector<Sample> samples(rounds);
  for (Sample& sample : samples) sample.latency_ms = median * spread(random);
  v1::Benchmark benchmark;
  *benchmark.add_actions() = Summarize(samples);
  benchmark.mutable_actions(0)->set_action(action);
  return benchmark;
}

int CountSlower(double factor, int rounds) {
  std::mt19937 random(1);
  int slower = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    v1::Benchmark now = Measured(30 * factor, rounds, random);
    Must(CompareWithBaseline(Measured(30, rounds, random), 0.2, now));
    slower += now.actions(0).baseline().slower() ? 1 : 0;
  }
  return slower;
}

TEST(Statistics, PercentilesAreByNearestRankAndThePartsAreMeans) {
  std::vector<Sample> samples(200);
  for (size_t i = 0; i < samples.size(); ++i) {
    samples[i].latency_ms = static_cast<double>(200 - i);
    samples[i].timing.set_total_ms(samples[i].latency_ms - 0.5);
    samples[i].timing.set_page_ms(i % 2 == 0 ? 1 : 3);
  }
  const v1::ActionLatency latency = Summarize(samples);
  EXPECT_EQ(latency.p50_ms(), 100);
  EXPECT_EQ(latency.p95_ms(), 190);
  EXPECT_EQ(latency.p99_ms(), 198);
  EXPECT_EQ(latency.mean().page_ms(), 2);
  EXPECT_EQ(latency.mean().reply_ms(), 0.5);
  EXPECT_EQ(Summarize({{7}}).p99_ms(), 7);
}

TEST(Statistics, NoiseIsNoSlowdown) {
  for (const int rounds : {5, 20, 200}) EXPECT_EQ(CountSlower(1, rounds), 0) << rounds;
  EXPECT_EQ(CountSlower(0.3, 20), 0);
}

TEST(Statistics, MoreRoundsFindASmallerSlowdown) {
  EXPECT_EQ(CountSlower(3, 20), 1000);
  EXPECT_EQ(CountSlower(1.6, 200), 1000);
}

TEST(Statistics, ResultsOfOtherWorkAreNotCompared) {
  std::mt19937 random(1);
  v1::Benchmark now = Measured(30, 20, random);
  const auto refusal = [](const char* text) { return FailsWith(absl::StatusCode::kInvalidArgument, text); };
  EXPECT_THAT(CompareWithBaseline(Measured(30, 20, random, "back"), 0, now), refusal("none of this flow's"));
  EXPECT_THAT(CompareWithBaseline(Measured(30, 2, random), 0, now), refusal("fewer than 5 rounds"));
  now.set_concurrency(4);
  EXPECT_THAT(CompareWithBaseline(Measured(30, 20, random), 0, now), refusal("--concurrency"));
}

}  // namespace
}  // namespace retake
