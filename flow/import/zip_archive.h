#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "base/status.h"

struct zip;

namespace retake::import {

// Reads the files of a zip archive that is in memory.
class ZipArchive {
 public:
  // `bytes` must outlive the archive. No more than `limit` bytes are unpacked, in all.
  static absl::StatusOr<ZipArchive> Open(absl::string_view bytes, size_t limit);

  std::vector<std::string> Names() const;
  absl::StatusOr<std::string> Read(const std::string& name);

 private:
  ZipArchive(zip* archive, size_t limit);

  std::unique_ptr<zip, void (*)(zip*)> archive_;
  size_t limit_;
  size_t unpacked_ = 0;
};

}  // namespace retake::import
