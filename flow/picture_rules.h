#pragma once

#include "flow/flow.h"
#include "flow/node.h"

namespace retake::yaml {

// Whether the entry has one of kPictureKeys, and if so reads it.
absl::StatusOr<bool> ReadPictureRule(const Node& entry, PictureRules& rules);

}  // namespace retake::yaml
