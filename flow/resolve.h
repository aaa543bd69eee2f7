#pragma once

#include <string>

#include <absl/strings/string_view.h>

#include "flow/flow.h"

namespace retake {

// The step's action as a session takes it: a launch has the flow's settings under its own, and a relative URL is put
// after `base_url`, if there is one. A secret from the environment is `secret`.
v1::Action ResolveAction(const Flow& flow, const FlowStep& step, absl::string_view base_url, absl::string_view secret);

// Such as "cart.yaml:12" or "cart.yaml:12: parts/login.yaml:4". "step 3" for a flow that came from no file.
std::string PlaceOf(const Flow& flow, size_t position);

}  // namespace retake
