#pragma once

#include <filesystem>
#include <string>

#include "check/check.h"
#include "check/machine.h"
#include "flow/runner.h"
#include "recorder/sharing.h"

namespace retake {

// The note of a run's last pass, which lies in the results folder and outlives the results. Wherever there is doubt
// that the run would pass again, there is no note or it does not hold.
class LastPass {
 public:
  // The arguments must outlive it, and the plan must be whole.
  LastPass(const SuiteRun& run, const FlowPlan& plan, const CheckOptions& options, Machine& machine);

  // Whether all that decided the last pass is as it was. If so, `result` becomes that of a skipped run.
  bool Holds(v1::RunResult& result) const;

  // Call this before the plan runs.
  void Forget() const;

  // Notes a run that has passed, from its transcript, or says in `result` why it will always run.
  void Note(const TokenReplacer& tokens, v1::RunResult& result) const;

 private:
  absl::StatusOr<std::string> Key() const;
  absl::Status Write(const TokenReplacer& tokens, const v1::RunResult& result) const;

  const SuiteRun& run_;
  const FlowPlan& plan_;
  const CheckOptions& options_;
  Machine& machine_;
  const std::filesystem::path path_;
  // As it was before the run. An error says why the run is never skipped.
  const absl::StatusOr<std::string> key_;
};

}  // namespace retake
