#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace retake::cli {

// The option --allow-host.
class HostArguments {
 public:
  Argument argument() {
    return {"--allow-host", &lists_, "Contact only the hosts given, such as example.com or *.example.com", "HOST"};
  }

  // For NetworkOptions::allowed_hosts.
  absl::StatusOr<std::vector<std::string>> Globs() const;

 private:
  // Each holds hosts with commas between them.
  std::vector<std::string> lists_;
};

}  // namespace retake::cli
