#pragma once

#include <filesystem>
#include <string>

#include "base/status.h"
#include "flow/flow.h"

namespace retake {

// The flow as a person would write it: one line a step, short forms where they exist, and comments in their places.
// The text stands alone, with uploads and storage state inside it, and reads back as the same flow. The flow's paths
// are written relative to `folder`. Only what is set is written, so clear the settings that do not matter.
std::string FlowToYaml(const Flow& flow, const std::filesystem::path& folder = ".");

// Writes that text to a file, with a variable in place of any password in a URL.
absl::Status WriteFlow(Flow flow, const std::filesystem::path& path);

}  // namespace retake
