#pragma once

#include <string>
#include <vector>

#include <absl/strings/string_view.h>

#include "retake/v1/settings.pb.h"

namespace retake {

// The names that Settings.device takes.
std::vector<std::string> DeviceNames();

// The one of those names that `written` means, such as "iphone-15" for "iPhone 15". Empty if there is none.
std::string DeviceNamed(absl::string_view written);

// The settings, with what their device gives in each field that they leave unset.
v1::Settings WithDevice(v1::Settings settings);

}  // namespace retake
