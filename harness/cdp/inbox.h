#pragma once

#include <deque>
#include <optional>
#include <string>

#include <absl/base/thread_annotations.h>
#include <absl/synchronization/mutex.h>
#include <absl/time/time.h>

#include "base/status.h"

namespace retake::cdp {

// The browser's messages, in order, on their way from a transport's thread to the session's. Thread-safe.
class Inbox {
 public:
  void Push(std::string message);

  // Makes Pop fail with `reason` from now on. The first reason stands.
  void Close(absl::Status reason);

  // Makes the current or the next Pop return nothing.
  void Nudge();

  // The next message, or nothing if `deadline` or a nudge comes first.
  absl::StatusOr<std::optional<std::string>> Pop(absl::Time deadline);

 private:
  bool Ready() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return !messages_.empty() || !closed_.ok() || nudged_; }

  absl::Mutex mutex_;
  std::deque<std::string> messages_ ABSL_GUARDED_BY(mutex_);
  absl::Status closed_ ABSL_GUARDED_BY(mutex_);
  bool nudged_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace retake::cdp
