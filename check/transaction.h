#pragma once

#include <filesystem>
#include <set>
#include <vector>

#include "base/status.h"

namespace retake {

// Changes many files, or none. All the content is on disk in hidden folders before the first file is replaced, so a
// full disk or a refused write changes nothing. If the process is killed, Recover leaves each folder with all of its
// new files or with none. The caller keeps other writers out of the folders.
class Transaction {
 public:
  Transaction() = default;
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  // Removes what was not committed, and the folders that were made for it.
  ~Transaction();

  absl::Status Write(const std::filesystem::path& path, absl::string_view content);

  // Puts the files in place.
  absl::Status Commit();

  // Whether a transaction is at work in the folder, or was killed there.
  static bool IsUnfinished(const std::filesystem::path& folder);

  // Finishes a killed transaction that had committed the folder, and discards one that had not.
  static absl::Status Recover(const std::filesystem::path& folder);

 private:
  std::set<std::filesystem::path> folders_;
  std::vector<std::filesystem::path> made_folders_;
};

}  // namespace retake
