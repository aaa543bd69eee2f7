#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "check/suite.h"
#include "flow/runner.h"
#include "retake/v1/results.pb.h"

namespace retake {

// A picture, with what explains it.
struct Shot {
  std::string png;
  // A stored element map, or nothing.
  std::string elements;
  // The map's masks were made by selectors that are masked still.
  bool masks_hold = true;
};

// What a run is judged against: its goldens, or an earlier run.
struct Expectation {
  // The shot that has a golden's file name. NOT_FOUND if there is none.
  std::function<absl::StatusOr<Shot>(const std::string& golden, const PictureRules& rules)> find;
  std::set<std::string> known_errors;
  // Holds where the flow and the step do not set it.
  bool exact = false;
  // Where `find` looks, for errors to name.
  std::filesystem::path folder;
};

// The pictures behind a step's verdict.
struct Evidence {
  Shot actual;
  std::string expected_png;
  std::string difference_png;
};

// One run, judged.
struct Attempt {
  // Its steps, its error and its proposal. It names no file of the results folder.
  v1::RunResult result;
  // By the step's index, for the steps whose picture did not pass.
  std::map<uint32_t, Evidence> evidence;
};

// Runs the plan, and judges each step while the page still shows it. With `keep_all`, the steps that pass leave
// evidence too.
Attempt JudgeRun(const SuiteRun& run, const FlowPlan& plan, const Expectation& expectation, bool keep_all);

}  // namespace retake
