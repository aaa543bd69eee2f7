#include "check/transaction.h"

#include <fcntl.h>
#include <unistd.h>

#include <absl/strings/str_cat.h>

#include "base/files.h"

namespace retake {

Transaction::~Transaction() {
  for (const Draft& draft : drafts_) unlink(draft.path.c_str());
  for (const std::filesystem::path& folder : made_folders_) rmdir(folder.c_str());  // Only if it is empty.
}

absl::Status Transaction::Write(const std::filesystem::path& path, absl::string_view content) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) return absl::ErrnoToStatus(EISDIR, path.string());
  if (std::filesystem::create_directory(path.parent_path(), error)) made_folders_.push_back(path.parent_path());
  RETURN_IF_ERROR(absl::ErrnoToStatus(error.value(), path.parent_path().string()));

  const Draft& draft = drafts_.emplace_back(
      Draft{path.parent_path() / absl::StrCat(".retake-draft-", gettid(), "-", drafts_.size()), path});
  const Descriptor file(open(draft.path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (file.get() < 0) return ErrnoStatus(path.string());
  RETURN_IF_ERROR(WriteAll(file.get(), content, path.string()));
  // A network file system may report a full disk only here.
  return fdatasync(file.get()) == 0 ? absl::OkStatus() : ErrnoStatus(path.string());
}

absl::Status Transaction::Commit() {
  for (const Draft& draft : drafts_) {
    if (rename(draft.path.c_str(), draft.target.c_str()) != 0) return ErrnoStatus(draft.target.string());
  }
  drafts_.clear();
  return absl::OkStatus();
}

}  // namespace retake
