#pragma once

// Shrinks a failed run to the steps that cause its failure.

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "flow/flow.h"
#include "harness/session/session_options.h"
#include "recorder/recording.h"

namespace retake {

struct MinimizeOptions {
  // The failure: a log line, an event or a step's error that contains this. Empty: the run's first page error.
  std::string log;
  // The browser, the given secrets, and the served folder of a live run.
  SessionOptions session;
  // Trials use the real servers rather than the recording's tape.
  bool live = false;
  size_t jobs = 1;
  // Where the shortest run is recorded. The flow takes its responses from there.
  std::filesystem::path tape;
  // Ends the search. The result is then the shortest run so far, or CANCELLED if none has failed yet.
  std::stop_token stop;
  // Hears how many steps are left and how many trials have run, each time that the steps become fewer.
  std::function<void(size_t steps, size_t trials)> on_progress;
};

struct Minimized {
  Flow flow;
  // The text that was looked for.
  std::string failure;
  // For each step of the flow, its index in the recording.
  std::vector<uint32_t> steps;
  size_t trials = 0;
  // Trials that asked for something that the tape does not have, and so showed nothing.
  size_t inconclusive = 0;
  // The search was stopped, so fewer steps may do.
  bool interrupted = false;
};

// NOT_FOUND: the recording has no such failure. FAILED_PRECONDITION: it does not recur when the run is repeated.
absl::StatusOr<Minimized> Minimize(const std::shared_ptr<const Recording>& recording, const MinimizeOptions& options);

}  // namespace retake
