#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "base/status.h"
#include "retake/v1/results.pb.h"

namespace retake {

// What to approve. Each member that is not empty narrows it.
struct Selection {
  // Flows, and folders of flows. They need not be where they were when the check ran.
  std::vector<std::filesystem::path> paths;
  // Names of RunResults.
  std::vector<std::string> runs;
  std::string variant;
  // As ChooseSteps takes them.
  std::vector<std::string> steps;
  // The ResultsFingerprint of the report in which the choice was made. Other results are refused.
  std::string report;
};

struct Approved {
  v1::GoldenChanges changes;
  // Why the folder's report could not be brought up to date. The approval stands all the same.
  absl::Status report;
};

// Makes what a check saw the goldens: the pictures that did not pass, the new errors, the events, and any new tape. It
// starts no browser. It changes all or nothing, and refuses a run that ended in an error, that is flaky, or whose flow
// or goldens have changed since. It replaces no file that the manifest does not list. It waits for other approvals of
// the same goldens. A `stop` that comes before the first file is replaced cancels it.
absl::StatusOr<Approved> Approve(const std::filesystem::path& results_folder, const Selection& selection,
                                 const std::stop_token& stop = {});

// Such as "Approved 2 pictures, and made 1 page error known".
std::string SummarizeApproval(const v1::GoldenChanges& changes);

}  // namespace retake
