#include "service/disk_health.h"

#include <fcntl.h>
#include <unistd.h>

#include <condition_variable>
#include <mutex>
#include <string>

#include <absl/strings/str_cat.h>

#include "base/files.h"

namespace retake {
namespace {

// Enough for a few steps.
constexpr size_t kRoom = size_t{4} << 20;

}  // namespace

void DiskHealth::NoteFailure(const std::filesystem::path& transcript) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(transcript, error);
  failed_size_ = error ? 0 : size;
  if (!failing_.exchange(true)) on_change_();
}

void DiskHealth::Watch(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  while (!std::condition_variable_any().wait_for(lock, stop, std::chrono::seconds(1),
                                                 [&] { return stop.stop_requested(); })) {
    if (!failing_ || !HasRoom()) continue;
    failing_ = false;
    on_change_();
  }
}

// It writes where the transcript would have, so that a limit on a file's size counts too.
bool DiskHealth::HasRoom() const {
  const std::filesystem::path path = folder_ / absl::StrCat(".room-", getpid());
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
  unlink(path.c_str());
  return file.get() >= 0 && lseek(file.get(), static_cast<off_t>(failed_size_), SEEK_SET) >= 0 &&
         WriteAll(file.get(), std::string(kRoom, '\1'), path.string()).ok();
}

}  // namespace retake
