#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/browser_arguments.h"
#include "service/sessions/registry.h"

namespace retake::cli {

// The arguments of the commands that run sessions for clients.
class ServiceArguments {
 public:
  // Returns `arguments` with --allow-local-schemes, --allow-host, --idle-timeout and the browser's after them.
  std::vector<Argument> After(std::vector<Argument> arguments);

  absl::StatusOr<RegistryOptions> Options(const std::filesystem::path& folder) const;

 private:
  BrowserArguments browser_;
  bool allow_local_schemes_ = false;
  std::vector<std::string> allowed_hosts_;
  double idle_seconds_ = 600;
};

}  // namespace retake::cli
