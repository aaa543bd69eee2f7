#pragma once

#include "flow/fields.h"
#include "flow/flow.h"

namespace retake::yaml {

// Reads one item of `steps`, in any of its spellings.
absl::StatusOr<FlowStep> ReadStep(const Node& node, FieldReader& fields);

}  // namespace retake::yaml
