#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/files.h"
#include "harness/chromium/browser_options.h"

namespace retake {

// A browser that Retake started, with a profile of its own. Destruction kills its process group and removes the
// profile. If Retake is killed instead, the browser exits when its pipe closes, and a later start removes the profile.
//
// A lasting profile stays, and its browser is first given time to exit, which is when it writes its cookies.
class BrowserProcess {
 public:
  // Of `options`, it takes the fonts and the profile.
  static absl::StatusOr<std::unique_ptr<BrowserProcess>> Start(const std::filesystem::path& executable,
                                                               std::vector<std::string> flags,
                                                               const BrowserOptions& options);
  ~BrowserProcess();

  // Retake's end of the DevTools pipe. It can be taken once.
  Descriptor TakePipe() { return std::move(pipe_); }

  // For a browser that does not answer, and so would not exit when asked.
  void Kill() const;

  // It goes with the process or, if Retake is killed, at the next start.
  const std::filesystem::path& folder() const { return folder_.path(); }

  // What it has printed.
  std::string Output() const;

 private:
  explicit BrowserProcess(TemporaryFolder folder) : folder_(std::move(folder)) {}

  TemporaryFolder folder_;
  Descriptor lock_;
  Descriptor pipe_;
  // With a lasting profile, a copy of the pipe. Shutting it asks the browser to exit.
  Descriptor farewell_;
  pid_t pid_ = 0;
};

}  // namespace retake
