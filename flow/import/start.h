#pragma once

// Where a run starts.

#include "flow/import/run_builder.h"

namespace retake::import {

// Makes the first step a launch: at `url` if one is given, or else where the run began. Fails if that is unknown.
absl::Status BeginWithLaunch(Draft& draft, absl::string_view url);

}  // namespace retake::import
