#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "harness/page/clock.h"

namespace retake {

// The most bytes that are kept of one download, and of all those of a launch.
inline constexpr size_t kMaxDownloadSize = size_t{32} << 20;
inline constexpr size_t kMaxDownloadsSize = size_t{256} << 20;

// Keeps the files that a launch's pages download.
class Downloads {
 public:
  struct File {
    // Without its blob_id. If it has a problem, there is no content.
    v1::Download summary;
    // With stand-ins for secrets.
    std::string content;
  };

  // Files are saved inside `parent`. With an empty one none are, since the browser may be far away, or a person's.
  Downloads(PageContext& context, Tabs& tabs, Clock& clock, const Secrets& secrets,
            const std::filesystem::path& parent);

  // Waits for the downloads that have begun since the last call, as long as for a response, and takes in all that have
  // ended. No page time passes.
  absl::Status Collect();

  // All that have been taken in, the oldest first.
  const std::vector<File>& files() const { return files_; }

  // Those that have been taken in since the last call.
  std::vector<File> TakeNew();

 private:
  struct Running {
    std::string guid;
    v1::Download summary;
    bool was_awaited = false;
    bool has_ended = false;
  };

  void NoteProgress(const Json& progress);
  void Keep(const Running& download);

  PageContext& context_;
  Tabs& tabs_;
  Clock& clock_;
  const Secrets& secrets_;
  std::optional<TemporaryFolder> folder_;
  std::vector<Running> running_;
  std::vector<File> files_;
  size_t taken_ = 0;
  size_t kept_bytes_ = 0;
};

// The name of the file in a Browser.downloadWillBegin event.
std::string FileNameOf(const Json& download);

}  // namespace retake
