#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <stop_token>
#include <string>
#include <tuple>
#include <vector>

#include "check/check.h"

namespace retake {

// Notices when a file that may bear on a check is saved: one in the working folder, beside the flows, or in a folder
// that they serve or run a command in. It passes over hidden folders, node_modules and the results. It polls, which
// also works on the folders that a container or a network shares.
class SaveWatcher {
 public:
  // `options` must outlive it.
  explicit SaveWatcher(const CheckOptions& options) : options_(options) {}

  // Call this as each check begins.
  void BeginCheck();

  // Waits until some file has been saved since then and the saving has ended, and returns one of them. Empty if the
  // check's `stop` came first. A file that changed during each of the last few checks is taken for their output, such
  // as a server's log, and only its changes between checks count.
  std::filesystem::path AwaitSave();

 private:
  // By path: the inode, the size, and the time of the last change.
  using Stamps = std::map<std::string, std::tuple<uint64_t, int64_t, int64_t>>;

  std::vector<std::filesystem::path> FindRoots() const;
  Stamps Scan() const;
  // Scans again, and rests. False if stopped.
  bool Rescan(Stamps& stamps) const;

  const CheckOptions& options_;
  std::vector<std::filesystem::path> roots_;
  Stamps at_start_;
  // For each file that changed during the last check, for how many checks in a row it has.
  std::map<std::string, int> streaks_;
};

}  // namespace retake
