#pragma once

#include <deque>
#include <mutex>
#include <string>
#include <vector>

#include <absl/base/thread_annotations.h>
#include <absl/strings/string_view.h>

namespace retake {

// What a dev server has printed, in bounded memory: its last lines, and the loopback URLs that it named. Thread-safe.
class ServerOutput {
 public:
  // Takes bytes as they come, cut anywhere.
  void Append(absl::string_view bytes);

  // Without terminal escape codes or blank lines.
  std::string LastLines(size_t count) const;

  // Where the server may be, likeliest first. Once a line says "Local:", only such lines count.
  std::vector<std::string> LocalUrls() const;

 private:
  struct Mention {
    std::string url;
    // How sure the line makes it. Lower is surer.
    int rank;
  };

  static void AddMentions(const std::string& line, std::vector<Mention>& mentions);

  mutable std::mutex mutex_;
  std::string unfinished_line_ ABSL_GUARDED_BY(mutex_);
  std::deque<std::string> lines_ ABSL_GUARDED_BY(mutex_);
  std::vector<Mention> mentions_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace retake
