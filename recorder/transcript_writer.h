#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include <absl/container/flat_hash_set.h>

#include "base/files.h"
#include "retake/v1/transcript.pb.h"

namespace retake {

// Appends records to a .retake file. Not thread-safe.
//
// A record is with the kernel when its call returns, so it survives the death of this process. A call that fails,
// as on a full disk, leaves the file ending at the last whole record.
class TranscriptWriter {
 public:
  // Creates or empties the file, for its owner alone, and writes `header` with the versions and the time filled in.
  static absl::StatusOr<std::unique_ptr<TranscriptWriter>> Create(const std::filesystem::path& path, v1::Header header);

  absl::Status Append(const v1::Record& record);

  // Stores `content` unless the file has it already, and returns its id.
  absl::StatusOr<std::string> AddBlob(absl::string_view content, bool compress);

  // Writes the end record. Nothing may follow.
  absl::Status Finish(absl::string_view reason);

 private:
  TranscriptWriter(Descriptor file, std::string name) : file_(std::move(file)), name_(std::move(name)) {}

  Descriptor file_;
  std::string name_;
  off_t size_ = 0;
  absl::flat_hash_set<std::string> blob_ids_;
};

// Whether a TranscriptWriter has the file open and has not finished it, in this process or in any other.
bool IsBeingWritten(const std::filesystem::path& transcript);

}  // namespace retake
