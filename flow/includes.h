#pragma once

// A step such as `{include: parts/login.yaml, with: {user: ada}}` stands for the steps of another file.

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "flow/flow.h"
#include "flow/variables.h"

namespace retake::yaml {

// Turns a list of steps, with its aliases and includes, into the flow's steps.
class StepExpander {
 public:
  using StepReader = std::function<absl::StatusOr<FlowStep>(const Node& step)>;

  // An included file sees the flow's `variables`, and its own parameters. `read` is called for each step in order.
  StepExpander(const Variables& variables, StepReader read, Flow& flow);

  // Adds to the flow's steps. An error in an included file names each include that leads to it.
  absl::Status Expand(const Node& list);

 private:
  absl::Status Include(const Node& step);
  absl::StatusOr<const Node*> Load(const std::filesystem::path& path);
  absl::StatusOr<Node> StepsOf(const Node& file, const Node& step);
  absl::StatusOr<Variables> VariablesFor(const Node& file, const Node& step) const;

  const Variables& variables_;
  StepReader read_;
  Flow& flow_;
  std::map<std::filesystem::path, Node> files_;
  // The flow's own file, and those that are being expanded.
  std::vector<std::filesystem::path> open_;
  size_t room_ = kMaxWeight;
};

}  // namespace retake::yaml
