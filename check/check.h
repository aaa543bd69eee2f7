#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "check/run_filter.h"
#include "check/suite.h"
#include "harness/session/session_options.h"
#include "retake/v1/results.pb.h"

namespace retake {

struct CheckOptions {
  // Flows, and folders of flows.
  std::vector<std::filesystem::path> paths;
  // The results folder. What an earlier check left there is removed.
  std::filesystem::path out;
  SessionOptions session;
  // Replaces the site of every flow.
  std::string base_url;
  GivenVariables variables;
  // Applies before the shard is taken.
  RunFilter filter;
  std::optional<v1::Shard> shard;
  // How many flows run at once.
  int jobs = 1;
  // How many times each runs. One whose runs differ from each other fails as flaky.
  int repeat = 1;
  // Every pixel that differs counts, in the flows and steps that do not say otherwise.
  bool exact = false;
  // Uses the real servers in place of the tapes that are kept with the goldens, and records those again.
  bool live = false;
  // Skips each run for which all that decided its last pass is as it was.
  bool changed = false;
  // Ends the check early. The runs that had not finished are errors in its results.
  std::stop_token stop;
  // Called as each run ends, for one at a time.
  std::function<void(const v1::RunResult& run, size_t done, size_t total)> on_run;
};

// Runs flows against their goldens, and fills the results folder. It changes no golden, except to finish an approval
// that was killed.
// A run that could not be done is in the results. A status means that none could, and that the folder is as it was,
// or that the results could not be written. If only the failed runs are asked for and there is none, the results are
// empty, and the folder is as it was.
absl::StatusOr<v1::Results> Check(const CheckOptions& options);

}  // namespace retake
