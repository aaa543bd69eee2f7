#include "service/sessions/transcript_folder.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include <absl/random/random.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>

#include "base/text.h"
#include "recorder/transcript_writer.h"

namespace retake {
namespace {

namespace fs = std::filesystem;

constexpr char kExtension[] = ".retake";

// Whether it has the form that NewSessionId and PathFor give it.
bool IsSessionsName(absl::string_view name) {
  const auto fits = [](char c, char form) { return form == '#' ? absl::ascii_isxdigit(c) : c == form; };
  return std::ranges::equal(name, absl::string_view("########-######-###-################.retake"), fits);
}

}  // namespace

absl::Status TranscriptFolder::Prepare() const {
  RETURN_IF_ERROR(MakeFolders(path_));
  return access(path_.c_str(), W_OK | X_OK) == 0 ? absl::OkStatus() : ErrnoStatus(path_.string());
}

std::string TranscriptFolder::NewSessionId() {
  return absl::StrCat(absl::FormatTime("%Y%m%d-%H%M%S-%E3f-", absl::Now(), absl::UTCTimeZone()),
                      absl::Hex(absl::Uniform<uint64_t>(absl::BitGen()), absl::kZeroPad16));
}

fs::path TranscriptFolder::PathFor(const std::string& session_id) const { return path_ / (session_id + kExtension); }

absl::StatusOr<fs::path> TranscriptFolder::Find(absl::string_view name) const {
  if (name.empty() || absl::StrContains(name, '\0')) return absl::InvalidArgumentError("name a transcript");
  const std::string quoted = absl::StrCat("\"", Shorten(name, 100), "\"");
  if (absl::StrContains(name, '/') || name == "..") {
    return absl::PermissionDeniedError(quoted + " is a path: name a transcript in the service's folder");
  }
  fs::path path = path_ / absl::StrCat(name, absl::EndsWith(name, kExtension) ? "" : kExtension);
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  if (fs::is_symlink(status)) return absl::PermissionDeniedError(quoted + " is a symbolic link, which is not followed");
  if (!fs::is_regular_file(status)) return absl::NotFoundError("there is no transcript " + quoted);
  return path;
}

absl::StatusOr<std::shared_ptr<const Recording>> TranscriptFolder::Open(absl::string_view name) const {
  ASSIGN_OR_RETURN(const fs::path path, Find(name));
  return Recording::Open(path);
}

absl::StatusOr<std::vector<std::string>> TranscriptFolder::List() const {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(path_, error); entry != fs::directory_iterator(); entry.increment(error)) {
    std::error_code vanished;
    if (entry->path().extension() == kExtension && fs::is_regular_file(entry->symlink_status(vanished))) {
      names.push_back(entry->path().filename());
    }
  }
  RETURN_IF_ERROR(absl::ErrnoToStatus(error.value(), path_.string()));
  std::ranges::sort(names, std::greater());
  return names;
}

void TranscriptFolder::Trim(uint64_t max_bytes, const fs::path& spared) const {
  std::vector<std::pair<std::string, uint64_t>> sizes;
  uint64_t total = 0;
  for (const std::string& name : List().value_or(std::vector<std::string>())) {
    std::error_code vanished;
    const uint64_t size = fs::file_size(path_ / name, vanished);
    if (!vanished) total += sizes.emplace_back(name, size).second;
  }
  for (; total > max_bytes && !sizes.empty(); sizes.pop_back()) {
    const auto& [name, size] = sizes.back();
    // An empty file is about to be locked.
    if (size == 0 || !IsSessionsName(name) || name == spared.filename()) continue;
    const fs::path path = path_ / name;
    if (IsBeingWritten(path)) continue;
    if (unlink(path.c_str()) == 0 || errno == ENOENT) total -= size;
  }
}

}  // namespace retake
