#pragma once

// The first files of a project that has no flows yet.

#include <filesystem>
#include <string>
#include <vector>

#include "base/status.h"

namespace retake {

// Where the flows go, within the project.
inline constexpr char kFlowsFolder[] = "flows";

struct Scaffold {
  struct File {
    // Within the project.
    std::filesystem::path path;
    std::string text;
  };

  // What the project was taken for, such as "Vite" and "Storybook".
  std::vector<std::string> kinds;
  std::vector<File> files;
  // The command that must come before a check, if its packages are not installed.
  std::string install_command;
};

// Looks at a project, and writes nothing. NOT_FOUND if it has no site that a flow could open.
absl::StatusOr<Scaffold> ScaffoldFor(const std::filesystem::path& folder);

}  // namespace retake
