#pragma once

#include <vector>

#include "flow/fields.h"
#include "flow/flow.h"

namespace retake::yaml {

// The keys that only a flow with `stories` may have, and that no file of defaults may.
inline constexpr const char* kStoryChoiceKeys[] = {"only", "except", "overrides"};

// Reads those keys. `files` are as for ReadFlowKeys, which has read `flow` from them.
absl::Status ReadStoryChoice(const std::vector<const Node*>& files, FieldReader& fields, Flow& flow);

}  // namespace retake::yaml
