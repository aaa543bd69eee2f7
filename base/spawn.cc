#include "base/spawn.h"

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include <absl/strings/str_cat.h>

#include "base/files.h"

namespace retake {
namespace {

std::vector<std::string> EnvironmentWith(const std::map<std::string, std::string>& variables) {
  std::vector<std::string> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    std::string text = *entry;
    if (!variables.contains(text.substr(0, text.find('=')))) environment.push_back(std::move(text));
  }
  for (const auto& [name, value] : variables) environment.push_back(absl::StrCat(name, "=", value));
  return environment;
}

std::vector<char*> NullTerminated(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

absl::StatusOr<pid_t> Spawn(const SpawnOptions& options, absl::string_view name) {
  // The copies lie above the child's numbers, so that placing one cannot overwrite the next.
  const int count = static_cast<int>(options.descriptors.size());
  std::vector<Descriptor> copies;
  for (const int descriptor : options.descriptors) {
    if (copies.emplace_back(fcntl(descriptor, F_DUPFD_CLOEXEC, count)).get() < 0) return ErrnoStatus(name);
  }

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (int number = 0; number < count; ++number) posix_spawn_file_actions_adddup2(&files, copies[number].get(), number);
  posix_spawn_file_actions_addclosefrom_np(&files, std::max(count, STDERR_FILENO + 1));
  if (!options.folder.empty()) posix_spawn_file_actions_addchdir_np(&files, options.folder.c_str());

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t pid = 0;
  const std::vector<std::string> environment = EnvironmentWith(options.variables);
  const int error = posix_spawnp(&pid, options.command.front().c_str(), &files, &attributes,
                                 NullTerminated(options.command).data(), NullTerminated(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  RETURN_IF_ERROR(absl::ErrnoToStatus(error, name));
  return pid;
}

}  // namespace retake
