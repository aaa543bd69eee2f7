#include "replay/typed_action.h"

#include <cstdlib>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "flow/resolve.h"
#include "flow/secret_variables.h"
#include "flow/step_reader.h"
#include "harness/actions/browser_action.h"

namespace retake {
namespace {

absl::StatusOr<FlowStep> ParseStepLine(absl::string_view line, const v1::Size& viewport) {
  ASSIGN_OR_RETURN(const yaml::Node node, yaml::Parse(absl::StripPrefix(line, "- "), ""));
  yaml::FieldReader fields;
  fields.viewport = viewport;
  return yaml::ReadStep(node, fields);
}

}  // namespace

absl::StatusOr<v1::Action> ParseTypedAction(absl::string_view line, const v1::Size& viewport) {
  line = absl::StripAsciiWhitespace(line);
  if (absl::StartsWith(line, "<")) return ParseBrowserAction(line, viewport);
  const absl::StatusOr<FlowStep> step = ParseStepLine(line, viewport);
  // One line needs no "file:line: ".
  if (!step.ok()) return absl::InvalidArgumentError(absl::StripPrefix(step.status().message(), ":1: "));
  ASSIGN_OR_RETURN(const std::string secret, ReadSecretVariable(step->secret_variable));
  return ResolveAction({}, *step, "", secret);
}

}  // namespace retake
