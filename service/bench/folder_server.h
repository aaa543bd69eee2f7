#pragma once

#include <memory>

#include "flow/flow.h"
#include "service/http/server.h"

namespace retake {

// Serves a flow's folder on a free loopback port, for a browser that runs in another process.
absl::StatusOr<std::unique_ptr<http::Server>> ServeFolder(const Flow& flow);

}  // namespace retake
