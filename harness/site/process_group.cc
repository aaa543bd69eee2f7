#include "harness/site/process_group.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include <absl/strings/str_cat.h>

#include "base/spawn.h"

namespace retake {
namespace {

constexpr absl::Duration kGrace = absl::Seconds(2);

// Leaves a guard in the group that reads the lifeline, descriptor 3, which ends however Retake does. Then it becomes
// the command. The variables keep servers from opening a browser, and from holding back the line with their URL.
constexpr char kGuardScript[] = R"(
( (trap '' TERM; read -r _ <&3; kill -TERM 0; sleep 2; kill -KILL 0) >/dev/null 2>&1 & )
export BROWSER=none PYTHONUNBUFFERED=1
exec /bin/sh -c "$1" 3<&-
)";

struct Pipe {
  Descriptor read_end;
  Descriptor write_end;
};

absl::StatusOr<Pipe> OpenPipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return ErrnoStatus("a pipe for the dev server");
  return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace

absl::StatusOr<std::unique_ptr<ProcessGroup>> ProcessGroup::Start(const std::string& command,
                                                                  const std::filesystem::path& folder) {
  ASSIGN_OR_RETURN(Pipe input, OpenPipe());
  ASSIGN_OR_RETURN(Pipe output, OpenPipe());
  ASSIGN_OR_RETURN(Pipe lifeline, OpenPipe());

  const SpawnOptions shell{
      .command = {"/bin/sh", "-c", kGuardScript, "sh", command},
      .descriptors = {input.read_end.get(), output.write_end.get(), output.write_end.get(), lifeline.read_end.get()},
      .folder = folder};
  std::unique_ptr<ProcessGroup> group(new ProcessGroup);
  ASSIGN_OR_RETURN(group->leader_,
                   Spawn(shell, "starting the dev server in " + (folder.empty() ? "." : folder.string())));

  group->input_ = std::move(input.write_end);
  group->lifeline_ = std::move(lifeline.write_end);
  group->reader_ = std::jthread([self = group.get(), pipe = std::move(output.read_end)](const std::stop_token& stop) {
    self->ReadOutput(pipe, stop);
  });
  return group;
}

// It needs `stop` because a process that has left the group may keep the pipe open.
void ProcessGroup::ReadOutput(const Descriptor& pipe, const std::stop_token& stop) {
  std::array<char, 4096> buffer;
  while (!stop.stop_requested()) {
    pollfd readable{.fd = pipe.get(), .events = POLLIN};
    if (poll(&readable, 1, /*timeout=*/100) <= 0) continue;
    const ssize_t count = TEMP_FAILURE_RETRY(read(pipe.get(), buffer.data(), buffer.size()));
    if (count <= 0) break;
    output_.Append({buffer.data(), static_cast<size_t>(count)});
  }
  output_ended_.Notify();
}

std::optional<std::string> ProcessGroup::Ending() const {
  // The leader is left unreaped, so that its id cannot pass to another process while this lives.
  siginfo_t state{};
  if (waitid(P_PID, leader_, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid == 0) return std::nullopt;
  const bool exited = state.si_code == CLD_EXITED;
  if (exited && state.si_status == 0 && !output_ended_.HasBeenNotified()) return std::nullopt;
  output_ended_.WaitForNotificationWithTimeout(kGrace);
  return absl::StrCat(exited ? "exited with status " : "was killed by signal ", state.si_status);
}

ProcessGroup::~ProcessGroup() {
  if (!reader_.joinable()) return;
  kill(-leader_, SIGTERM);
  output_ended_.WaitForNotificationWithTimeout(kGrace);
  kill(-leader_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(leader_, nullptr, 0));
}

}  // namespace retake
