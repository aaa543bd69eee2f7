#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/status.h"
#include "check/suite.h"

namespace retake {

// Which runs of a suite to check. Each member that is set narrows it.
struct RunFilter {
  // Any of them occurs in the run's name, a tag, or its story's title and name, in any case. "*" stands for any text.
  std::vector<std::string> texts;
  // It has any of these, and none of the next.
  std::vector<std::string> tags;
  std::vector<std::string> excluded_tags;
  // It did not pass in the check that the results folder holds.
  bool failed = false;
};

// Drops the other runs. It is an error if that leaves none, unless nothing failed. A flow that cannot be read may have
// any tag or story, so it is kept unless a text has chosen others.
absl::Status FilterRuns(const RunFilter& filter, const std::filesystem::path& results_folder,
                        std::vector<SuiteRun>& runs);

}  // namespace retake
