#include "check/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include <set>

#include <absl/time/clock.h>

#include "check/transaction.h"

namespace retake {

absl::StatusOr<Descriptor> LockPath(const std::filesystem::path& path, const std::stop_token& stop) {
  Descriptor lock(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (lock.get() < 0) return ErrnoStatus(path.string());
  // A flock that blocks could have neither a deadline nor a stop.
  const absl::Time deadline = absl::Now() + absl::Minutes(1);
  while (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (stop.stop_requested()) return absl::CancelledError("interrupted before anything was changed");
    if (absl::Now() > deadline) {
      return absl::DeadlineExceededError(path.string() + ": another command has been writing there for a minute");
    }
    absl::SleepFor(absl::Milliseconds(10));
  }
  return lock;
}

absl::StatusOr<std::vector<Descriptor>> LockGoldens(const std::vector<std::filesystem::path>& folders,
                                                    const std::stop_token& stop) {
  // A folder of goldens comes and goes, so its parent holds the lock. One order for all rules a deadlock out.
  std::set<std::filesystem::path> parents;
  for (const std::filesystem::path& folder : folders) {
    std::error_code error;
    parents.insert(std::filesystem::canonical(folder.has_parent_path() ? folder.parent_path() : ".", error));
    RETURN_IF_ERROR(absl::ErrnoToStatus(error.value(), folder.parent_path().string()));
  }
  std::vector<Descriptor> locks;
  for (const std::filesystem::path& parent : parents) {
    ASSIGN_OR_RETURN(locks.emplace_back(), LockPath(parent, stop));
  }
  for (const std::filesystem::path& folder : folders) RETURN_IF_ERROR(Transaction::Recover(folder));
  return locks;
}

}  // namespace retake
