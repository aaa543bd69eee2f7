#pragma once

#include <filesystem>

#include "service/http/server.h"

namespace retake::http {

// Adds POST /api/approve, behind the report's buttons. It takes {"run": NAME} and perhaps "step": INDEX, and does what
// `retake approve` does with these results.
void AddApprovalRoute(Server& server, const std::filesystem::path& results_folder);

}  // namespace retake::http
