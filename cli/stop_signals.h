#pragma once

#include <absl/time/time.h>

#include "base/files.h"

namespace retake::cli {

// Turns SIGINT and SIGTERM into events, so that a command can finish its transcripts before it exits.
// Make it before any thread starts: threads inherit the mask that it sets.
class StopSignals {
 public:
  enum class Event { kStop, kInput, kTimeout };

  StopSignals();

  // Waits for a signal, or until there is something to read on the descriptor `input`, if one is given.
  Event Wait(absl::Duration timeout, int input = -1) const;

 private:
  Descriptor signals_;
};

}  // namespace retake::cli
