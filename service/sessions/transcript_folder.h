#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "recorder/recording.h"

namespace retake {

// The folder in which a service keeps its transcripts. Clients' names become paths here and nowhere else.
class TranscriptFolder {
 public:
  explicit TranscriptFolder(std::filesystem::path path) : path_(std::move(path)) {}

  // Creates the folder if need be, and fails if no transcript could be written there.
  absl::Status Prepare() const;

  // An id that no other session has, on this service or another. Ids sort by time.
  static std::string NewSessionId();

  // Where a session with an id from NewSessionId is recorded.
  std::filesystem::path PathFor(const std::string& session_id) const;

  // The transcript with this file name, with or without ".retake".
  // PERMISSION_DENIED if the name has a folder in it or is a symbolic link's.
  absl::StatusOr<std::filesystem::path> Find(absl::string_view name) const;
  absl::StatusOr<std::shared_ptr<const Recording>> Open(absl::string_view name) const;

  // The transcripts' file names, from the last to the first.
  absl::StatusOr<std::vector<std::string>> List() const;

  // Deletes the oldest sessions' transcripts until all the transcripts take at most `max_bytes`. It keeps `spared`,
  // those that any process is writing, and those that have a name of somebody's choosing.
  void Trim(uint64_t max_bytes, const std::filesystem::path& spared) const;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace retake
