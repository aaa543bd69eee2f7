#pragma once

#include <set>
#include <string>
#include <vector>

#include "flow/flow.h"
#include "recorder/sharing.h"
#include "retake/v1/results.pb.h"

namespace retake {

// A text as it would be wherever the site runs: without the origin of `base_url`, and without loopback ports.
std::string WithoutAddress(std::string line, absl::string_view base_url);

// Judges what a run's pictures do not show: its errors, its dialogs, downloads, tabs and brief texts, and its traffic
// with a tape.
//
// A line is compared in words that are the same wherever the site runs: without the origin of `base_url`, loopback
// ports or tokens. One that holds a match of the flow's `ignore_logs`, in either wording, is left out.
class LineJudge {
 public:
  // The arguments must outlive it. It adds to the proposal and the warnings of `run`.
  LineJudge(const Flow& flow, const std::string& base_url, const v1::GoldenSet& expected, const TokenReplacer& tokens,
            v1::RunResult& run);

  void Judge(v1::StepResult& result);
  // Takes the writes of the tape that the whole run did not send.
  void JudgeUnsentWrites(const std::vector<std::string>& unsent, v1::StepResult& last);

 private:
  // Nothing if the line is excused.
  std::optional<std::string> Comparable(const std::string& line) const;
  void JudgeErrors(v1::StepResult& result);
  void JudgeOpenings(v1::StepResult& result);
  void JudgeNotices(v1::StepResult& result);
  void FailOnTape(const std::string& line, v1::StepResult& result) const;

  const Flow& flow_;
  const std::string& base_url_;
  const v1::GoldenSet& expected_;
  const TokenReplacer& tokens_;
  v1::RunResult& run_;
  std::set<std::string> known_errors_;
  bool warned_of_tape_ = false;
  bool warned_of_events_ = false;
};

}  // namespace retake
