#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "flow/flow.h"

namespace retake {

// A flow at one of its viewports and colour schemes.
struct SuiteRun {
  // The flow's file, relative to the working folder if it is inside that.
  std::filesystem::path path;
  // Such as "390x720-dark". Empty for a flow that runs once.
  std::string variant;
  // Begins the names of its files in the results folder. No other run of the suite has the same.
  std::string stem;
  // Why the flow could not be read. The members below are then empty.
  absl::Status fault;

  std::shared_ptr<const Flow> flow;
  std::string fingerprint;
  // Replaces the flow's settings of the same names.
  v1::Settings settings;
  // For each step, the file name of its golden. Empty where its picture is not compared.
  std::vector<std::string> goldens;
  // For each step, its GoldenEvents.step. Empty for a close.
  std::vector<std::string> keys;

  // Such as "golden/cart.yaml" or "golden/layout.yaml@390x720-dark".
  std::string name() const;
  // The file name of the tape that is kept with its goldens.
  std::string tape_name() const;
};

// The runs of one flow. A flow that cannot be read gives one, with its fault.
std::vector<SuiteRun> RunsOfFlow(const std::filesystem::path& path);

// The runs of the flows that `paths` name, in an order that is the same on every machine.
absl::StatusOr<std::vector<SuiteRun>> ReadSuite(const std::vector<std::filesystem::path>& paths);

// A path as reports show it: relative to the working folder if it is inside that.
std::filesystem::path ShownPath(const std::filesystem::path& path);

}  // namespace retake
