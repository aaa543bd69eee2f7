#pragma once

#include <filesystem>

#include "service/http/server.h"

namespace retake::http {

// Adds the routes behind the report's buttons. Each names the report by its ResultsFingerprint.
// POST /api/approve takes {"report": FINGERPRINT, "runs": [NAME, ...]} and perhaps "step": INDEX, and does what
// `retake approve` does with these results. GET /api/approvals?report=FINGERPRINT gives a v1::Approvals.
void AddApprovalRoute(Server& server, const std::filesystem::path& results_folder);

}  // namespace retake::http
