#pragma once

// Runs a flow or a transcript again under other schedules of its responses, to find its race bugs. docs/shake.md has
// the rules.

#include <filesystem>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include <absl/time/time.h>

#include "flow/runner.h"
#include "recorder/recording.h"
#include "retake/v1/results.pb.h"

namespace retake {

inline constexpr absl::Duration kDefaultShakeBudget = absl::Seconds(60);

struct ShakeOptions {
  // Says which browser.
  SessionOptions session;
  // Also fails each API request in turn.
  bool faults = false;
  // No schedule is begun after this long.
  absl::Duration budget = kDefaultShakeBudget;
  // Shuffles the schedules that are equally promising, unless it is 0.
  uint32_t seed = 0;
  // How many trials run at once.
  size_t jobs = 1;
  // Begins the paths of the findings' files, such as "out/cart" for "out/cart.race-1.retake".
  std::filesystem::path stem;
  // Ends the search, which then returns CANCELLED.
  std::stop_token stop;
  // Called after each schedule, from one thread at a time.
  std::function<void(const v1::Coverage&)> on_progress;
};

// The first run tells how much was covered, and passes. Each further one is a finding.
// An error means that the job could not be done, as when the run does not repeat in order.
absl::StatusOr<v1::Results> ShakeRecording(const std::shared_ptr<const Recording>& recording,
                                           const ShakeOptions& options);

// Runs the flow once against its site, and shakes that run. `planner` gives the browser.
absl::StatusOr<v1::Results> ShakeFlow(const Flow& flow, FlowPlanner& planner, ShakeOptions options);

// Such as "tried 9 of 12 schedules: 2 were not possible, and 1 was inconclusive".
std::string Describe(const v1::Coverage& coverage);

}  // namespace retake
