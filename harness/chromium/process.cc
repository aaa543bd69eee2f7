#include "harness/chromium/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <mutex>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>

#include "harness/chromium/fonts.h"

namespace retake {
namespace {

namespace fs = std::filesystem;

constexpr char kFolderPrefix[] = "retake-browser-";
constexpr char kOutputName[] = "output.log";
constexpr absl::Duration kExitLimit = absl::Seconds(20);

// A live owner holds a lock on its folder. It takes the lock before the output file exists.
Descriptor LockFolder(const fs::path& path) {
  Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  return flock(folder.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(folder) : Descriptor();
}

void RemoveStaleFolders(const fs::path& parent) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(parent, ignored)) {
    if (absl::StartsWith(entry.path().filename().string(), kFolderPrefix) &&
        fs::exists(entry.path() / kOutputName, ignored) && LockFolder(entry).get() >= 0) {
      fs::remove_all(entry, ignored);
    }
  }
}

std::vector<char*> NullTerminated(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Debian's launcher is a script that does not exec, so the browser gets a session of its own to be killed by.
// That also keeps a Ctrl-C from reaching it before Retake has finished its transcripts.
absl::StatusOr<pid_t> Spawn(std::vector<std::string> command, std::vector<std::string> environment, int pipe,
                            const fs::path& output) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, pipe, 3);
  posix_spawn_file_actions_adddup2(&files, 3, 4);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, 5);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);

  pid_t pid = 0;
  const int error = posix_spawn(&pid, command.front().c_str(), &files, &attributes, NullTerminated(command).data(),
                                NullTerminated(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  RETURN_IF_ERROR(absl::ErrnoToStatus(error, command.front()));
  return pid;
}

}  // namespace

absl::StatusOr<std::unique_ptr<BrowserProcess>> BrowserProcess::Start(const fs::path& executable,
                                                                      std::vector<std::string> flags,
                                                                      const BrowserOptions& options) {
  const fs::path& fonts_folder = options.fonts_folder;
  ASSIGN_OR_RETURN(TemporaryFolder created, TemporaryFolder::Create(kFolderPrefix));
  std::unique_ptr<BrowserProcess> process(new BrowserProcess(std::move(created)));
  const fs::path& folder = process->folder_.path();
  process->lock_ = LockFolder(folder);

  // A killed browser leaves its temporary files, so they go in here.
  std::vector<std::string> environment = {"TMPDIR=" + folder.string()};
  if (!fonts_folder.empty()) {
    RETURN_IF_ERROR(WriteFile(folder / "fonts.conf", FontConfiguration(fonts_folder, folder / "font-cache")));
    environment.push_back("FONTCONFIG_FILE=" + (folder / "fonts.conf").string());
  }
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const bool replaced = absl::StartsWith(*variable, "TMPDIR=") ||
                          (!fonts_folder.empty() && absl::StartsWith(*variable, "FONTCONFIG_FILE="));
    if (!replaced) environment.emplace_back(*variable);
  }

  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return ErrnoStatus("the browser's pipe");
  process->pipe_ = Descriptor(ends[0]);
  const Descriptor browser_end(ends[1]);
  if (!options.profile.empty()) process->farewell_ = Descriptor(fcntl(ends[0], F_DUPFD_CLOEXEC, 0));
  const fs::path profile = options.profile.empty() ? folder / "profile" : options.profile;
  flags.insert(flags.begin(), {executable, "--user-data-dir=" + profile.string()});
  ASSIGN_OR_RETURN(process->pid_,
                   Spawn(std::move(flags), std::move(environment), browser_end.get(), folder / kOutputName));

  static std::once_flag swept;
  std::call_once(swept, RemoveStaleFolders, folder.parent_path());
  return process;
}

BrowserProcess::~BrowserProcess() {
  if (pid_ == 0) return;
  if (farewell_.get() >= 0) {
    shutdown(farewell_.get(), SHUT_RDWR);
    for (const absl::Time limit = absl::Now() + kExitLimit; absl::Now() < limit;) {
      if (waitpid(pid_, nullptr, WNOHANG) != 0) return;
      absl::SleepFor(absl::Milliseconds(10));
    }
  }
  kill(-pid_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
}

std::string BrowserProcess::Output() const {
  return ReadFile(folder_.path() / kOutputName, size_t{1} << 20).value_or("");
}

}  // namespace retake
