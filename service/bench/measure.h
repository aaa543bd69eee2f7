#pragma once

#include "retake/v1/benchmark.pb.h"
#include "service/bench/player.h"

namespace retake {

struct Workload {
  int rounds = 20;
  // Rounds that each of the concurrent callers plays first, unmeasured.
  int warmup = 2;
  int concurrency = 1;
};

// Fails at the first step that has an error, since its time would say nothing of the action.
absl::StatusOr<v1::Benchmark> Measure(const FlowPlan& plan, Player& player, const Workload& workload);

}  // namespace retake
