#pragma once

#include <memory>

#include "base/status.h"
#include "harness/chromium/browser_options.h"

namespace retake {

class Browser;
struct BrowserRequest;

// Hides a browser's start-up time by keeping one started ahead of need. Thread-safe.
// A browser serves one launch and is never reused.
class BrowserPool {
 public:
  BrowserPool();
  ~BrowserPool();

  // Starts a spare for a launch with default settings, in the background.
  void Warm(const BrowserOptions& options);

  // The spare if it was started for the same request, or else a new browser.
  absl::StatusOr<std::unique_ptr<Browser>> Take(const BrowserRequest& request);

  // Starts a spare for `request` in the background, unless there is one.
  void Refill(const BrowserRequest& request);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace retake
