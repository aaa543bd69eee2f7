#pragma once

#include <string>

#include "base/status.h"
#include "retake/v1/settings.pb.h"

namespace retake::cli {

// A launch's settings for the value of --viewport, such as "1280x720". An empty one leaves the default.
absl::StatusOr<v1::Settings> SettingsWithViewport(const std::string& viewport);

}  // namespace retake::cli
