#include "cli/interruption.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include "cli/command.h"

namespace retake::cli {

Interruption::Interruption() : ended_(eventfd(0, EFD_CLOEXEC)) {
  watcher_ = std::jthread([this] {
    if (signals_.Wait(absl::InfiniteDuration(), ended_.get()) != StopSignals::Event::kStop) return;
    source_.request_stop();
    if (signals_.Wait(absl::Seconds(5), ended_.get()) == StopSignals::Event::kInput) return;
    _exit(static_cast<int>(Exit::kFailed));
  });
}

Interruption::~Interruption() { eventfd_write(ended_.get(), 1); }

}  // namespace retake::cli
