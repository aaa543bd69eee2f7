#pragma once

#include <vector>

#include "base/status.h"
#include "retake/v1/benchmark.pb.h"
#include "retake/v1/step.pb.h"

namespace retake {

struct Sample {
  // As the caller saw it.
  double latency_ms = 0;
  v1::Timing timing;
};

// `samples` is not empty.
v1::ActionLatency Summarize(const std::vector<Sample>& samples);

// With fewer rounds than this, no two results differ beyond doubt.
inline constexpr int kFewestComparableRounds = 5;

// Sets the `baseline` of each action that both results have. An action is slower if the lowest median that its samples
// allow lies more than `tolerance` (0.2 is 20%) and a millisecond above the highest that the baseline's allow.
// Fails if the results cannot be compared.
absl::Status CompareWithBaseline(const v1::Benchmark& baseline, double tolerance, v1::Benchmark& benchmark);

}  // namespace retake
