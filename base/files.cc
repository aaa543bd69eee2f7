#include "base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>

#include <absl/strings/str_cat.h>

#include "base/text.h"

namespace retake {

namespace fs = std::filesystem;

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

absl::StatusOr<std::string> ReadFile(const fs::path& path, size_t limit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat info{};
  if (file.get() < 0 || fstat(file.get(), &info) != 0) return ErrnoStatus(path.string());

  std::string content;
  std::array<char, 1 << 16> buffer;
  for (size_t size = info.st_size; size <= limit; size = content.size()) {
    content.reserve(size);
    const ssize_t count = TEMP_FAILURE_RETRY(read(file.get(), buffer.data(), buffer.size()));
    if (count < 0) return ErrnoStatus(path.string());
    if (count == 0) return content;
    content.append(buffer.data(), count);
  }
  return absl::ResourceExhaustedError(absl::StrCat(path.string(), ": larger than the limit of ", FormatBytes(limit)));
}

absl::Status WriteFile(const fs::path& path, absl::string_view content, fs::perms permissions) {
  std::error_code ignored;
  if (fs::is_other(path, ignored)) {  // A device or a pipe must not be renamed over.
    const Descriptor device(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    return device.get() < 0 ? ErrnoStatus(path.string()) : WriteAll(device.get(), content, path.string());
  }
  RETURN_IF_ERROR(MakeFolders(path.parent_path()));
  const fs::path draft = path.parent_path() / absl::StrCat(".retake-draft-", gettid());
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, permissions));
  if (file.get() < 0) return ErrnoStatus(path.string());
  absl::Status status = WriteAll(file.get(), content, path.string());
  if (status.ok() && rename(draft.c_str(), path.c_str()) != 0) status = ErrnoStatus(path.string());
  if (!status.ok()) unlink(draft.c_str());
  return status;
}

absl::Status MakeFolders(const fs::path& path) {
  std::error_code error;
  if (!path.empty()) fs::create_directories(path, error);
  return absl::ErrnoToStatus(error.value(), path.string());
}

absl::Status WriteAll(int fd, absl::string_view bytes, absl::string_view name) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(fd, bytes.data(), bytes.size()));
    if (count < 0) return ErrnoStatus(name);
    bytes.remove_prefix(count);
  }
  return absl::OkStatus();
}

absl::StatusOr<TemporaryFolder> TemporaryFolder::Create(absl::string_view prefix) {
  std::error_code error;
  std::string path = fs::temp_directory_path(error) / absl::StrCat(prefix, "XXXXXX");
  if (error) return absl::ErrnoToStatus(error.value(), "the temporary folder (TMPDIR)");
  if (mkdtemp(path.data()) == nullptr) return ErrnoStatus(path);
  return TemporaryFolder(path);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

}  // namespace retake
