#pragma once

#include <string>

#include "harness/driver/driver.h"

namespace retake {

// Each returns once the current tab has its new document, or has none to come. One that did not load is UNAVAILABLE.

absl::Status Navigate(Driver& driver, const std::string& url);
absl::Status Reload(Driver& driver);

// Goes `distance` entries forward in the history, or back.
absl::Status Traverse(Driver& driver, int distance);

}  // namespace retake
