#pragma once

#include <algorithm>
#include <set>
#include <string>

#include <absl/container/flat_hash_map.h>
#include <absl/time/clock.h>

#include "harness/page/journal.h"

namespace retake {

// What the browser has begun and will finish in its own time: a commit, a new tab, the reading of a response.
// The page's clock stands still until each has happened, so that it happens at the same tick in every run.
class Expectations {
 public:
  // `journal` must outlive it.
  explicit Expectations(Journal& journal) : journal_(journal) {}

  // The browser does not announce every way in which a thing can come to nothing, so each has a limit.
  // `what` ends the sentence "Stopped waiting for ...", which a user reads. It must be the same in every run.
  void Add(absl::string_view key, absl::string_view what = "a page or a frame to load",
           absl::Duration limit = absl::Seconds(5)) {
    waits_[key] = {std::string(what), absl::Now() + limit};
    first_limit_ = std::min(first_limit_, waits_[key].limit);
    ++added_;
  }

  // As Add, for what often comes to nothing without any harm.
  void AddUnreported(absl::string_view key, absl::Duration limit) { Add(key, "", limit); }

  void Meet(absl::string_view key) { waits_.erase(key); }

  // Whether any is still awaited. Those past their limit are dropped, and reported in the journal.
  bool Any() {
    if (absl::Now() < first_limit_) return !waits_.empty();
    first_limit_ = absl::InfiniteFuture();
    std::set<std::string> expired;
    absl::erase_if(waits_, [&, now = absl::Now()](const auto& entry) {
      if (entry.second.limit > now) first_limit_ = std::min(first_limit_, entry.second.limit);
      if (entry.second.limit > now) return false;
      if (!entry.second.what.empty()) expired.insert(entry.second.what);
      return true;
    });
    for (const std::string& what : expired) journal_.Note(v1::EVENT_KIND_STILL_BUSY, "Stopped waiting for " + what);
    return !waits_.empty();
  }

  // How many there have been.
  int64_t added() const { return added_; }

 private:
  struct Wait {
    std::string what;
    absl::Time limit;
  };

  Journal& journal_;
  int64_t added_ = 0;
  // No wait expires before this.
  absl::Time first_limit_ = absl::InfiniteFuture();
  absl::flat_hash_map<std::string, Wait> waits_;
};

}  // namespace retake
