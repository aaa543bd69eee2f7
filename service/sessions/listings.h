#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <absl/base/thread_annotations.h>

#include "service/sessions/transcript_folder.h"

namespace retake {

// Pages through a folder's transcripts. The folder is read for the first page, and later pages go on in that listing,
// so that all of them together take time in proportion to their number. Thread-safe.
class Listings {
 public:
  struct Page {
    // From the last to the first. A file may have been deleted since.
    std::vector<std::string> names;
    // Empty for the last page.
    std::string next_token;
  };

  // `token` is empty, or a name after which to go on. One that no recent page gave has the folder read again.
  absl::StatusOr<Page> Next(const TranscriptFolder& folder, const std::string& token, size_t size);

 private:
  using Names = std::shared_ptr<const std::vector<std::string>>;

  // Takes the listing that gave `token` out of `unfinished_`. Null if there is none.
  Names Resume(const std::string& token);

  std::mutex mutex_;
  // With the token of each one's next page, the newest first.
  std::deque<std::pair<std::string, Names>> unfinished_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace retake
