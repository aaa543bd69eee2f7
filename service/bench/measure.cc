#include "service/bench/measure.h"

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

#include <absl/strings/strip.h>

#include "harness/actions/table.h"
#include "harness/network/url.h"
#include "recorder/describe.h"
#include "service/bench/statistics.h"

namespace retake {
namespace {

class Stopwatch {
 public:
  // The milliseconds since the last call.
  double Lap() {
    const auto start = std::exchange(start_, std::chrono::steady_clock::now());
    return std::chrono::duration<double, std::milli>(start_ - start).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

std::string WithoutSite(absl::string_view url, absl::string_view site) {
  return std::string(site.empty() ? url : absl::StripPrefix(url, OriginOf(site)));
}

struct ActionSamples {
  // As its step has it, without secrets.
  v1::Action action;
  // One from each round.
  std::vector<Sample> samples;
};
// For each action of the plan.
using Samples = std::vector<ActionSamples>;

absl::StatusOr<Samples> PlayRounds(const FlowPlan& plan, Player& player, int rounds, int concurrency) {
  std::mutex mutex;  // Guards `samples` and `failure`.
  Samples samples(plan.actions.size());
  absl::Status failure;
  std::atomic<int> left = rounds;
  const auto play = [&] {
    while (left-- > 0) {
      Stopwatch watch;
      const absl::Status played = player.Play(plan, [&](size_t position, const v1::Step& step) {
        const double latency_ms = watch.Lap();
        if (step.has_error()) return WithContext(absl::AbortedError(step.error().message()), plan.places[position]);
        const std::lock_guard lock(mutex);
        samples[position].action = step.action();
        samples[position].samples.push_back({latency_ms, step.timing()});
        return absl::OkStatus();
      });
      const std::lock_guard lock(mutex);
      failure.Update(played);
      if (!failure.ok()) return;
    }
  };
  std::vector<std::jthread> callers(concurrency);
  for (std::jthread& caller : callers) caller = std::jthread(play);
  callers.clear();
  if (plan.stop.stop_requested()) return absl::CancelledError("the benchmark was interrupted");
  RETURN_IF_ERROR(failure);
  return samples;
}

}  // namespace

absl::StatusOr<v1::Benchmark> Measure(const FlowPlan& plan, Player& player, const Workload& workload) {
  const auto [rounds, warmup, concurrency] = workload;
  RETURN_IF_ERROR(PlayRounds(plan, player, warmup * concurrency, concurrency).status());
  Stopwatch watch;
  ASSIGN_OR_RETURN(const Samples samples, PlayRounds(plan, player, rounds, concurrency));

  v1::Benchmark benchmark;
  benchmark.set_duration_ms(watch.Lap());
  benchmark.set_rounds(rounds);
  benchmark.set_concurrency(concurrency);
  for (auto [action, taken] : samples) {
    if (taken.empty()) continue;  // A close with no browser open.
    // A port differs from run to run, and a baseline is matched by these words.
    if (std::string* url = UrlOf(action)) *url = WithoutSite(*url, plan.base_url);
    (*benchmark.add_actions() = Summarize(taken)).set_action(Describe(action));
  }
  benchmark.set_steps_per_second(1000.0 * rounds * benchmark.actions_size() / benchmark.duration_ms());
  return benchmark;
}

}  // namespace retake
