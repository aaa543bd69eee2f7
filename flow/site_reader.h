#pragma once

#include "flow/flow.h"
#include "flow/node.h"

namespace retake::yaml {

// Reads one of the keys that name a flow's site: serve, run, base_url or stories.
absl::Status ReadSite(const Node& entry, Flow& flow);

}  // namespace retake::yaml
