#pragma once

#include "flow/flow.h"
#include "flow/node.h"

namespace retake::yaml {

// The keys that both a flow and a step may have.
inline constexpr const char* kPictureKeys[] = {"mask", "compare", "exact", "color_limit", "area_limit"};

// Whether the entry has one of those keys, and if so reads it.
absl::StatusOr<bool> ReadPictureRule(const Node& entry, PictureRules& rules);

}  // namespace retake::yaml
