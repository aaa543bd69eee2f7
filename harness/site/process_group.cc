#include "harness/site/process_group.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include <absl/strings/str_cat.h>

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

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input.read_end.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, output.write_end.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&files, lifeline.read_end.get(), 3);
  posix_spawn_file_actions_addclosefrom_np(&files, 4);
  if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&files, folder.c_str());

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  std::unique_ptr<ProcessGroup> group(new ProcessGroup);
  const char* const words[] = {"sh", "-c", kGuardScript, "sh", command.c_str(), nullptr};
  const int error = posix_spawn(&group->leader_, "/bin/sh", &files, &attributes, const_cast<char**>(words), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  RETURN_IF_ERROR(absl::ErrnoToStatus(error, "starting the dev server in " + (folder.empty() ? "." : folder.string())));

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
