#pragma once

#include <absl/strings/string_view.h>

#include "base/json.h"
#include "flow/import/run_builder.h"

namespace retake::import {

// Gives the flow's settings one option of a browser context, and names it at `place` if they cannot have it.
void ApplyPlaywrightOption(absl::string_view name, const Json& value, absl::string_view place, RunBuilder& run);

}  // namespace retake::import
