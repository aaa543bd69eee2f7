#pragma once

#include <vector>

#include "flow/fields.h"
#include "flow/flow.h"

namespace retake::yaml {

// Reads every top-level key but `steps`: the flow's own, and then what each file of defaults, nearest first, adds.
absl::Status ReadFlowKeys(const Node& root, const std::vector<Node>& defaults, FieldReader& fields, Flow& flow);

}  // namespace retake::yaml
