#pragma once

#include <functional>
#include <memory>

#include "base/cancel.h"
#include "base/status.h"
#include "harness/chromium/browser_options.h"

namespace retake {

class Browser;
struct BrowserRequest;

// Spares a launch the start of a browser, by keeping one ready. Thread-safe.
class BrowserPool {
 public:
  enum Supply {
    // A new browser is started ahead of need. Each serves one launch, as sessions of different owners require.
    kFresh,
    // The last launch's browser serves the next, in a new context and new renderers. This saves work, not just delay.
    kRecycled,
  };

  // Does what Browser::Open does.
  using Opener = std::function<absl::StatusOr<std::unique_ptr<Browser>>(const BrowserRequest&, const CancelCheck&)>;

  explicit BrowserPool(Supply supply = kFresh);
  BrowserPool(Supply supply, Opener open);
  ~BrowserPool();

  // Starts a spare for a launch with default settings, in the background.
  void Warm(const BrowserOptions& options);

  // The spare if it was started for the same request and still answers, or else a new browser. As Browser::Open.
  absl::StatusOr<std::unique_ptr<Browser>> Take(const BrowserRequest& request, const CancelCheck& cancelled);

  // Says that a launch is through. With kFresh, this starts a spare in the background, unless there is one.
  void Refill(const BrowserRequest& request);

  // Takes a browser whose launch has ended, and closes its tabs. With kFresh, this ends the browser too.
  void GiveBack(const BrowserRequest& request, std::unique_ptr<Browser> browser);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace retake
