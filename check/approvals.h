#pragma once

// What of a check's results is approved. The goldens alone say so, whoever approved them and however.

#include <filesystem>
#include <map>
#include <stop_token>
#include <string>

#include "base/status.h"
#include "retake/v1/results.pb.h"

namespace retake {

// Refuses results that are not those from which a report with this fingerprint was made.
absl::Status RefuseOlderReport(const v1::Results& results, const std::string& fingerprint);

// The approvals for the report that has this fingerprint.
v1::Approvals ReadApprovals(const std::filesystem::path& results_folder, const std::string& fingerprint);

// Writes the folder's report again, with what is approved now. `flows` says where some of its flows are, as
// MatchFlows does.
absl::Status MarkApprovalsInReport(const std::filesystem::path& results_folder,
                                   std::map<std::string, std::filesystem::path> flows, const std::stop_token& stop);

}  // namespace retake
