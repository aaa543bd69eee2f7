#pragma once

// Which version of a project is being checked.

#include <filesystem>
#include <string>

namespace retake {

// The commit that is checked out in the Git repository that holds `file`, or nothing. It needs no Git program.
std::string GitRevision(const std::filesystem::path& file);

// The run of GitHub Actions, GitLab CI or Buildkite that this process belongs to, or nothing. A job that is run again
// belongs to the same.
std::string CiRun();

}  // namespace retake
