#pragma once

// From a transcript back to a flow.

#include <filesystem>
#include <string>
#include <vector>

#include "flow/flow.h"
#include "recorder/recording.h"

namespace retake {

// A flow that runs these actions. What every launch shares becomes the flow's settings, without the defaults. The
// start time and the seed stay, since a failure may depend on them.
Flow FlowOfSteps(std::vector<FlowStep> steps);

// A recorded step, ready to run again with or without the steps before it: it has durable targets, and asks for no
// outline. The element that a point hit is its comment.
absl::StatusOr<FlowStep> RecordedFlowStep(const Recording& recording, const v1::Step& step);

// The step as a flow writes it: each stand-in is a step of its own that enters the variable SECRET_N.
std::vector<FlowStep> WithSecretVariables(FlowStep step);

struct ExportedFlow {
  Flow flow;
  // What the flow needs that the transcript does not hold, a line each.
  std::vector<std::string> warnings;
};

// The whole run, against its real site. A run against a served folder needs that folder as `serve`; without it, the
// flow takes its responses from the transcript.
absl::StatusOr<ExportedFlow> ExportFlow(const Recording& recording, const std::filesystem::path& serve,
                                        bool without_failed_steps = false);

}  // namespace retake
