#pragma once

#include <filesystem>
#include <memory>

#include "service/http/server.h"

namespace retake {

// Serves a flow's folder on a free loopback port, for a browser that runs in another process.
absl::StatusOr<std::unique_ptr<http::Server>> ServeFolder(const std::filesystem::path& folder);

}  // namespace retake
