#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "flow/flow.h"
#include "flow/runner.h"
#include "retake/v1/results.pb.h"

namespace retake {

// A flow, or one of its stories, at one of its viewports or devices and colour schemes.
struct SuiteRun {
  // The flow's file, relative to the working folder if it is inside that.
  std::filesystem::path path;
  // Such as "390x720-dark", or for a story "button--primary@390x720-dark". Empty for a flow that runs once.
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
  // The same for its outline.
  std::vector<std::string> outlines;
  // For each step, its GoldenEvents.step. Empty for a close.
  std::vector<std::string> keys;
  std::optional<v1::Story> story;

  // Such as "golden/cart.yaml" or "golden/layout.yaml@390x720-dark".
  std::string name() const;
  // The file name of the tape that is kept with its goldens.
  std::string tape_name() const;
};

// The runs of one flow, with the defaults of its variables. Of a flow with stories, they are those of `story`. A flow
// that cannot be read gives one, with its fault.
std::vector<SuiteRun> RunsOfFlow(const std::filesystem::path& path, const v1::Story& story = {});

// The runs of the flows that `paths` name, in an order that is the same on every machine. `planner` reaches the
// Storybooks that are not folders. Neither the names nor the fingerprints of the runs depend on `variables`, so
// approving them needs none.
absl::StatusOr<std::vector<SuiteRun>> ReadSuite(const std::vector<std::filesystem::path>& paths, FlowPlanner& planner,
                                                const GivenVariables& variables = {});

// A path as reports show it: relative to the working folder if it is inside that.
std::filesystem::path ShownPath(const std::filesystem::path& path);

}  // namespace retake
