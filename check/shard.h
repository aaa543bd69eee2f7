#pragma once

#include <vector>

#include "check/suite.h"
#include "retake/v1/results.pb.h"

namespace retake {

// Reads "2/4". "auto" takes both numbers from a Slurm job array, and "auto/4" takes the first from such an array or
// from a Kubernetes indexed Job.
absl::StatusOr<v1::Shard> ParseShard(absl::string_view text);

// Keeps the shard's runs, which are every nth, and fills in the shard's fingerprint.
void TakeShard(v1::Shard& shard, std::vector<SuiteRun>& suite);

}  // namespace retake
