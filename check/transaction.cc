#include "check/transaction.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

namespace retake {
namespace {

// New files wait in the first. One rename makes it the second, which commits them all.
constexpr char kDrafts[] = ".retake-drafts";
constexpr char kCommitted[] = ".retake-committed";

// A link could make recovery move files from anywhere.
bool IsRealFolder(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(std::filesystem::symlink_status(path, ignored));
}

absl::Status MoveCommitted(const std::filesystem::path& folder) {
  std::error_code error;
  const std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(folder / kCommitted, error), {});
  RETURN_IF_ERROR(absl::ErrnoToStatus(error.value(), (folder / kCommitted).string()));
  for (const std::filesystem::path& file : files) {
    const std::filesystem::path target = folder / file.filename();
    if (rename(file.c_str(), target.c_str()) != 0) return ErrnoStatus(target.string());
  }
  return rmdir((folder / kCommitted).c_str()) == 0 ? absl::OkStatus() : ErrnoStatus((folder / kCommitted).string());
}

}  // namespace

Transaction::~Transaction() {
  std::error_code ignored;
  for (const std::filesystem::path& folder : folders_) std::filesystem::remove_all(folder / kDrafts, ignored);
  for (const std::filesystem::path& folder : made_folders_) rmdir(folder.c_str());  // Only if it is empty.
}

absl::Status Transaction::Write(const std::filesystem::path& path, absl::string_view content) {
  const std::filesystem::path folder = path.parent_path();
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) return absl::ErrnoToStatus(EISDIR, path.string());
  if (!folders_.contains(folder)) {
    if (std::filesystem::create_directory(folder, error)) made_folders_.push_back(folder);
    RETURN_IF_ERROR(absl::ErrnoToStatus(error.value(), folder.string()));
    if (mkdir((folder / kDrafts).c_str(), 0777) != 0) return ErrnoStatus((folder / kDrafts).string());
    folders_.insert(folder);
  }

  const std::filesystem::path draft = folder / kDrafts / path.filename();
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (file.get() < 0) return ErrnoStatus(path.string());
  RETURN_IF_ERROR(WriteAll(file.get(), content, path.string()));
  // A network file system may report a full disk only here.
  return fdatasync(file.get()) == 0 ? absl::OkStatus() : ErrnoStatus(path.string());
}

absl::Status Transaction::Commit() {
  for (auto folder = folders_.begin(); folder != folders_.end(); ++folder) {
    if (rename((*folder / kDrafts).c_str(), (*folder / kCommitted).c_str()) == 0) continue;
    absl::Status failure = ErrnoStatus((*folder / kCommitted).string());
    for (auto done = folders_.begin(); done != folder; ++done)
      rename((*done / kCommitted).c_str(), (*done / kDrafts).c_str());
    return failure;
  }
  absl::Status status;
  for (const std::filesystem::path& folder : std::exchange(folders_, {})) status.Update(MoveCommitted(folder));
  return status;
}

bool Transaction::IsUnfinished(const std::filesystem::path& folder) {
  return IsRealFolder(folder / kDrafts) || IsRealFolder(folder / kCommitted);
}

absl::Status Transaction::Recover(const std::filesystem::path& folder) {
  if (IsRealFolder(folder / kCommitted)) RETURN_IF_ERROR(MoveCommitted(folder));
  if (!IsRealFolder(folder / kDrafts)) return absl::OkStatus();
  std::error_code error;
  std::filesystem::remove_all(folder / kDrafts, error);
  rmdir(folder.c_str());  // Only if it was made for the drafts, and so is empty.
  return absl::ErrnoToStatus(error.value(), (folder / kDrafts).string());
}

}  // namespace retake
