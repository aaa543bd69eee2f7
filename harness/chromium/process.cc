#include "harness/chromium/process.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <mutex>

#include <absl/strings/match.h>
#include <absl/time/clock.h>

#include "base/spawn.h"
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
  std::map<std::string, std::string> variables = {{"TMPDIR", folder}};
  if (!fonts_folder.empty()) {
    RETURN_IF_ERROR(WriteFile(folder / "fonts.conf", FontConfiguration(fonts_folder, folder / "font-cache")));
    variables["FONTCONFIG_FILE"] = folder / "fonts.conf";
  }

  const Descriptor input(open("/dev/null", O_RDONLY | O_CLOEXEC));
  const Descriptor output(open((folder / kOutputName).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  if (input.get() < 0 || output.get() < 0) return ErrnoStatus("the browser's input and output");
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return ErrnoStatus("the browser's pipe");
  process->pipe_ = Descriptor(ends[0]);
  const Descriptor browser_end(ends[1]);
  if (!options.profile.empty()) process->farewell_ = Descriptor(fcntl(ends[0], F_DUPFD_CLOEXEC, 0));
  const fs::path profile = options.profile.empty() ? folder / "profile" : options.profile;
  flags.insert(flags.begin(), {executable, "--user-data-dir=" + profile.string()});
  const SpawnOptions browser{
      .command = std::move(flags),
      .variables = std::move(variables),
      .descriptors = {input.get(), output.get(), output.get(), browser_end.get(), browser_end.get()}};
  ASSIGN_OR_RETURN(process->pid_, Spawn(browser, executable.string()));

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
  Kill();
  TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
}

// The whole group, since Debian's launcher is a script that does not exec.
void BrowserProcess::Kill() const { kill(-pid_, SIGKILL); }

std::string BrowserProcess::Output() const {
  return ReadFile(folder_.path() / kOutputName, size_t{1} << 20).value_or("");
}

}  // namespace retake
