#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include <absl/base/thread_annotations.h>

#include "base/status.h"
#include "harness/chromium/browser_options.h"

namespace retake {

// What this machine adds to a run, found without starting a session. It looks at each thing once. Thread-safe.
class Machine {
 public:
  // Changes with the build of Retake, the browser's file and flags, and the fonts and their configuration.
  absl::StatusOr<std::string> Digest(const BrowserOptions& browser);

  // Whether the browser has the version in `product`, such as "HeadlessChrome/156.0.8078.73". Its file does not tell,
  // since that is often a script.
  bool HasBrowser(const BrowserOptions& browser, const std::string& product);

 private:
  std::mutex mutex_;
  // The browser's other options are the same for a whole check.
  std::map<std::filesystem::path, std::string> digests_by_fonts_ ABSL_GUARDED_BY(mutex_);
  std::optional<std::string> version_line_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace retake
