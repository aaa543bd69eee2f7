#pragma once

// A flow holds no secret: it names the environment variable that does.

#include <string>

#include "flow/flow.h"
#include "flow/node.h"
#include "recorder/recording.h"

namespace retake {

// The variable in which an exported flow expects a run's secret of this number.
std::string SecretVariable(uint32_t number);

// The variable whose value a step enters, which for a launch is its HTTP password. Empty if there is none.
const std::string& SecretVariableOf(const Flow& flow, const FlowStep& step);

// FAILED_PRECONDITION if the variable is not set. An empty name gives an empty value.
absl::StatusOr<std::string> ReadSecretVariable(const std::string& name);

// The place and the text of the stand-in that `tape` has for a SecretVariable, if it has one.
std::optional<std::pair<v1::StandIn, std::string>> FindStandIn(const Recording& tape, absl::string_view variable);

// Reads `{user: ada, env: VARIABLE}`, or the same with a `password`.
absl::Status ReadCredentials(const yaml::Node& node, v1::Settings& settings, std::string& variable);

// Takes the password out of each of a flow's URLs, and has the flow ask for one in a variable instead.
void MovePasswordsToVariable(Flow& flow);

}  // namespace retake
