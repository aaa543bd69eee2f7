#pragma once

// What a shard was checked against, beside its flows. Shards that disagree on it are not parts of one check.

#include <string>
#include <vector>

#include "check/suite.h"
#include "retake/v1/results.pb.h"

namespace retake {

// Below, `suite` is all of it and not only the shard's part, and `base_url` is as in CheckOptions.

// Notes, before any run, the goldens, the served folders, the Git revision and the CI run.
void NoteShardInputs(const std::vector<SuiteRun>& suite, const std::string& base_url, v1::Shard& shard);

// Notes in the results' shard what its runs asked of their sites.
void NoteShardRequests(const std::vector<SuiteRun>& suite, const std::string& base_url, v1::Results& results);

// What changed between two shards of one suite, such as "the goldens changed". Empty if nothing is known to have.
std::string ChangeBetween(const v1::Shard& older, const v1::Shard& newer);

}  // namespace retake
