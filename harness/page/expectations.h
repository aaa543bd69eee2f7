#pragma once

#include <string>

#include <absl/container/flat_hash_map.h>
#include <absl/time/clock.h>

namespace retake {

// What the browser has begun and will finish in its own time: a commit, a new tab, the reading of a response.
// The page's clock stands still until each has happened, so that it happens at the same tick in every run.
class Expectations {
 public:
  // The browser does not announce every way in which a thing can come to nothing, so each has a limit.
  void Add(absl::string_view key, absl::Duration limit = absl::Seconds(5)) {
    limits_[key] = absl::Now() + limit;
    ++added_;
  }

  void Meet(absl::string_view key) { limits_.erase(key); }

  bool Any() {
    absl::erase_if(limits_, [now = absl::Now()](const auto& entry) { return entry.second <= now; });
    return !limits_.empty();
  }

  // How many there have been.
  int64_t added() const { return added_; }

 private:
  int64_t added_ = 0;
  absl::flat_hash_map<std::string, absl::Time> limits_;
};

}  // namespace retake
