#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/browser_arguments.h"
#include "cli/host_arguments.h"
#include "service/sessions/registry.h"

namespace retake::cli {

// The arguments of the commands that run sessions for clients.
class ServiceArguments {
 public:
  // Returns `arguments` with the options for access, the folder's size, idle sessions and the browser after them.
  std::vector<Argument> After(std::vector<Argument> arguments);

  absl::StatusOr<RegistryOptions> Options(const std::filesystem::path& folder) const;

 private:
  BrowserArguments browser_;
  bool allow_local_schemes_ = false;
  HostArguments hosts_;
  std::string max_folder_size_;
  double idle_seconds_ = 600;
};

}  // namespace retake::cli
