#pragma once

#include <functional>

#include <absl/status/status.h>
#include <absl/time/time.h>

namespace retake {

// Says whether the caller has given up. A wait that has one calls it every kCancelCheckInterval, on its own thread.
using CancelCheck = std::function<bool()>;
inline constexpr absl::Duration kCancelCheckInterval = absl::Milliseconds(50);

inline bool NeverCancelled() { return false; }

inline absl::Status CancelledStatus() { return absl::CancelledError("the session was cancelled"); }

}  // namespace retake
