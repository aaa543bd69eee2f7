#pragma once

#include <filesystem>
#include <vector>

#include "base/status.h"
#include "retake/v1/results.pb.h"

namespace retake {

// Joins the results of a check's shards into the folder `out`, as if one check had left it. Each of `folders` is a
// shard's results folder, or a folder of those. A shard that is missing, repeated or from another suite is an error.
// So is one that saw other goldens or another version of the site than a later one did, unless `allow_stale` is set.
// Shards that lie in `out` are moved, so that no later merge takes one of them for new.
absl::StatusOr<v1::Results> MergeResults(const std::vector<std::filesystem::path>& folders,
                                         const std::filesystem::path& out, bool allow_stale);

}  // namespace retake
