#pragma once

#include <string>
#include <vector>

#include <absl/strings/string_view.h>

#include "retake/v1/step.pb.h"

namespace retake {

// The step's console errors, uncaught errors and failed requests, each once, in words that are the same wherever the
// site runs: without the origin of `base_url`, and without loopback ports. A line that holds a match of one of the
// `ignored` globs, in either wording, is left out.
std::vector<std::string> PageErrors(const v1::Step& step, absl::string_view base_url,
                                    const std::vector<std::string>& ignored);

}  // namespace retake
