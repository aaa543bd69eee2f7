#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/status.h"

namespace retake {

struct SpawnOptions {
  // The program and its arguments. A program without a "/" is looked for on PATH.
  std::vector<std::string> command;
  // Set on top of Retake's own environment.
  std::map<std::string, std::string> variables;
  // These become the child's descriptors 0, 1, 2 and so on. Of Retake's others it gets only the standard three.
  std::vector<int> descriptors;
  // Where it runs. Empty: the current folder.
  std::filesystem::path folder;
};

// Starts a program with default signal handling, as the leader of a new session: a Ctrl-C does not reach it, and
// kill(-pid) reaches all that it starts. The caller reaps it. An error's message begins with `name`.
absl::StatusOr<pid_t> Spawn(const SpawnOptions& options, absl::string_view name);

}  // namespace retake
