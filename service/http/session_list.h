#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include <absl/base/thread_annotations.h>
#include <absl/synchronization/mutex.h>

#include "service/http/transcript_tail.h"

namespace retake::http {

// Sums up the transcripts in a folder, reading only what has been added since it last looked. Thread-safe.
class SessionList {
 public:
  explicit SessionList(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // The file of a listed transcript. No name leads out of the folder, not even by a link.
  absl::StatusOr<std::filesystem::path> Find(absl::string_view name) const;

  // {"total": N, "sessions": [...]} with at most `limit` of them: the running ones first, then the newest.
  std::string Json(const std::set<std::string>& running, size_t limit);

 private:
  struct Summary {
    TranscriptTail tail;
    v1::Header header;
    size_t steps = 0;
    size_t errors = 0;
    // The last one that has a picture.
    v1::Step shown;
    bool finished = false;
  };

  std::string Summarize(const std::string& name, bool running) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const std::filesystem::path folder_;
  absl::Mutex mutex_;
  std::map<std::string, Summary> summaries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace retake::http
