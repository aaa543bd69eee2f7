#include "base/status.h"

#include <cerrno>

#include <absl/strings/str_cat.h>

namespace retake {

absl::Status WithContext(const absl::Status& status, absl::string_view context) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(context, ": ", status.message())};
}

absl::Status ErrnoStatus(absl::string_view what) {
  // A limit on the size of files is a full disk to the writer.
  if (errno == EFBIG) return absl::ResourceExhaustedError(absl::ErrnoToStatus(errno, what).message());
  return absl::ErrnoToStatus(errno, what);
}

}  // namespace retake
