#pragma once

#include <stop_token>
#include <thread>

#include "base/files.h"
#include "cli/stop_signals.h"

namespace retake::cli {

// Turns Ctrl-C and SIGTERM into a request to stop, for a command whose thread is busy. If the command has not ended a
// few seconds later, or a second signal comes, the process exits. Make it before any thread starts.
class Interruption {
 public:
  Interruption();
  ~Interruption();

  std::stop_token token() const { return source_.get_token(); }

 private:
  StopSignals signals_;
  std::stop_source source_;
  Descriptor ended_;
  std::jthread watcher_;
};

}  // namespace retake::cli
