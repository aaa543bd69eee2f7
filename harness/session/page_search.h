#pragma once

#include <filesystem>

#include "harness/driver/driver.h"

namespace retake {

// Whether `text` occurs in a document of the current tab, or in a response that `transcript` holds.
// `driver` may be null, and `transcript` empty.
bool PageContains(absl::string_view text, Driver* driver, const std::filesystem::path& transcript);

}  // namespace retake
