#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/status.h"

namespace retake {

// Changes many files, or none. All the content is on disk under other names before the first file is replaced, so a
// full disk or a refused write changes nothing, and a crash leaves every file whole.
class Transaction {
 public:
  Transaction() = default;
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  // Removes what was not committed, and the folders that were made for it.
  ~Transaction();

  absl::Status Write(const std::filesystem::path& path, absl::string_view content);

  // Puts the files in place, in the order in which they were written.
  absl::Status Commit();

 private:
  struct Draft {
    std::filesystem::path path;
    std::filesystem::path target;
  };

  std::vector<Draft> drafts_;
  std::vector<std::filesystem::path> made_folders_;
};

}  // namespace retake
