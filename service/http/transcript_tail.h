#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include "base/status.h"
#include "retake/v1/transcript.pb.h"

namespace retake::http {

// Follows a transcript that may still be growing, and reads each record once. Not thread-safe.
class TranscriptTail {
 public:
  explicit TranscriptTail(std::filesystem::path path) : path_(std::move(path)) {}

  // Passes on the records that are new since the last call, but for blobs, until `take` returns false. Each is trimmed
  // for the card, and a step's blob_id is replaced by a name for ReadPicture. A torn last record waits for the next
  // call.
  absl::Status Advance(absl::FunctionRef<bool(const v1::Record&)> take);

 private:
  std::filesystem::path path_;
  uint64_t offset_ = 0;
  absl::flat_hash_map<std::string, uint64_t> blob_offsets_;
};

// A picture's name holds its offset, so fetching one needs no index of the file.
absl::StatusOr<std::string> ReadPicture(const std::filesystem::path& transcript, absl::string_view name);

}  // namespace retake::http
