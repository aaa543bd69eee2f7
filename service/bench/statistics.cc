#include "service/bench/statistics.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <numeric>

#include <absl/strings/str_cat.h>

namespace retake {
namespace {

// The normal quantile of a two-sided confidence of 99%.
constexpr double kConfidence = 2.576;
constexpr double kLeastSlowdownMs = 1;

double Percentile(const v1::ActionLatency& latency, int percent) {
  return latency.samples_ms((((latency.samples_ms_size() * percent) + 99) / 100) - 1);
}

// The range in which the true median lies. It comes from ranks, so it holds for any distribution.
std::pair<double, double> MedianRange(const v1::ActionLatency& latency) {
  std::vector<double> sorted(latency.samples_ms().begin(), latency.samples_ms().end());
  std::ranges::sort(sorted);
  const auto count = static_cast<double>(sorted.size());
  const auto outside = static_cast<size_t>(std::max(0.0, ((count - (kConfidence * std::sqrt(count))) / 2) - 0.5));
  return {sorted[outside], sorted[sorted.size() - 1 - outside]};
}

}  // namespace

v1::ActionLatency Summarize(const std::vector<Sample>& samples) {
  v1::ActionLatency latency;
  for (const Sample& sample : samples) latency.add_samples_ms(sample.latency_ms);
  std::sort(latency.mutable_samples_ms()->begin(), latency.mutable_samples_ms()->end());
  latency.set_p50_ms(Percentile(latency, 50));
  latency.set_p95_ms(Percentile(latency, 95));
  latency.set_p99_ms(Percentile(latency, 99));

  const auto mean = [&](double (v1::Timing::*part)() const) {
    double sum = 0;
    for (const Sample& sample : samples) sum += (sample.timing.*part)();
    return sum / static_cast<double>(samples.size());
  };
  v1::LatencySplit& split = *latency.mutable_mean();
  split.set_queue_ms(mean(&v1::Timing::queue_ms));
  split.set_input_ms(mean(&v1::Timing::input_ms));
  split.set_network_ms(mean(&v1::Timing::network_ms));
  split.set_page_ms(mean(&v1::Timing::page_ms));
  split.set_capture_ms(mean(&v1::Timing::capture_ms));
  split.set_write_ms(mean(&v1::Timing::write_ms));
  const double sum = std::accumulate(latency.samples_ms().begin(), latency.samples_ms().end(), 0.0);
  split.set_reply_ms(std::max(0.0, (sum / static_cast<double>(samples.size())) - mean(&v1::Timing::total_ms)));
  return latency;
}

absl::Status CompareWithBaseline(const v1::Benchmark& baseline, double tolerance, v1::Benchmark& benchmark) {
  if (baseline.concurrency() != benchmark.concurrency()) {
    return absl::InvalidArgumentError(absl::StrCat("it was measured with --concurrency ", baseline.concurrency()));
  }
  // The nth "scroll_down" is matched with the nth, so that a step which was added leaves the others paired.
  std::map<std::string, std::deque<const v1::ActionLatency*>> earlier;
  for (const v1::ActionLatency& latency : baseline.actions()) {
    if (latency.samples_ms_size() < kFewestComparableRounds) {
      return absl::InvalidArgumentError(absl::StrCat("it has fewer than ", kFewestComparableRounds, " rounds"));
    }
    earlier[latency.action()].push_back(&latency);
  }
  bool shared = false;
  for (v1::ActionLatency& latency : *benchmark.mutable_actions()) {
    std::deque<const v1::ActionLatency*>& same = earlier[latency.action()];
    if (same.empty()) continue;
    const double allowed = (MedianRange(*same.front()).second * (1 + tolerance)) + kLeastSlowdownMs;
    latency.mutable_baseline()->set_p50_ms(same.front()->p50_ms());
    latency.mutable_baseline()->set_slower(MedianRange(latency).first > allowed);
    same.pop_front();
    shared = shared || latency.action() != "close";
  }
  return shared ? absl::OkStatus() : absl::InvalidArgumentError("it has none of this flow's actions");
}

}  // namespace retake
