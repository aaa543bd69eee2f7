#include "cli/stop_signals.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <csignal>

namespace retake::cli {

StopSignals::StopSignals() {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGINT);
  sigaddset(&set, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &set, nullptr);
  signals_ = Descriptor(signalfd(-1, &set, SFD_CLOEXEC));
}

StopSignals::Event StopSignals::Wait(absl::Duration timeout, int input) const {
  pollfd sources[] = {{.fd = signals_.get(), .events = POLLIN}, {.fd = input, .events = POLLIN}};
  const int milliseconds =
      timeout == absl::InfiniteDuration() ? -1 : static_cast<int>(absl::ToInt64Milliseconds(timeout));
  if (TEMP_FAILURE_RETRY(poll(sources, std::size(sources), milliseconds)) == 0) return Event::kTimeout;
  if (sources[0].revents == 0) return Event::kInput;
  signalfd_siginfo taken;
  std::ignore = read(signals_.get(), &taken, sizeof taken);
  return Event::kStop;
}

}  // namespace retake::cli
