#pragma once

#include <filesystem>

#include <absl/status/status.h>

#include "harness/network/http.h"
#include "harness/network/network_options.h"

namespace retake {

// Answers a request as a static file server on the served folder would. No URL reaches above the folder.
void AnswerFromFolder(const NetworkOptions& options, Message& message);

// Refuses a `page` from --fallback that is no file in `folder`, which is from --serve. An empty `page` is fine.
absl::Status CheckFallbackOption(const std::filesystem::path& folder, const std::filesystem::path& page);

}  // namespace retake
