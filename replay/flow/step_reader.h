#pragma once

#include "replay/flow/fields.h"
#include "replay/flow/flow.h"

namespace retake::yaml {

// Reads one item of `steps`, in any of its spellings.
absl::StatusOr<FlowStep> ReadStep(const Node& node, FieldReader& fields);

}  // namespace retake::yaml
