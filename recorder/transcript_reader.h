#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "base/files.h"
#include "retake/v1/transcript.pb.h"

namespace retake {

// Reads the records of a .retake file by offset, holding one at a time. Thread-safe.
// It sees the file at the size that it had when it was opened, so a session may still be appending.
class TranscriptReader {
 public:
  // Fails unless the file begins with a whole header in a format that this version can read.
  static absl::StatusOr<TranscriptReader> Open(const std::filesystem::path& path);

  // Reads the record at `offset`, and moves `offset` past it. The header is at 0, and the last record ends at size().
  // OUT_OF_RANGE means that the file ends inside the record, and DATA_LOSS that it is damaged. Both name the offset.
  absl::StatusOr<v1::Record> Read(uint64_t& offset) const;

  uint64_t size() const { return size_; }
  const std::filesystem::path& path() const { return path_; }

 private:
  TranscriptReader(Descriptor file, std::filesystem::path path, uint64_t size)
      : file_(std::move(file)), path_(std::move(path)), size_(size) {}

  // Up to `count` bytes: fewer only at the end of the file.
  absl::StatusOr<std::string> ReadBytes(uint64_t offset, uint64_t count) const;

  Descriptor file_;
  std::filesystem::path path_;
  uint64_t size_;
};

}  // namespace retake
