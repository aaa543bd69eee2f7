#include "harness/chromium/browser_pool.h"

#include <future>
#include <mutex>

#include "harness/chromium/browser.h"

namespace retake {

namespace {

absl::StatusOr<std::unique_ptr<Browser>> OpenWarm(const BrowserRequest& request) {
  ASSIGN_OR_RETURN(std::unique_ptr<Browser> browser, Browser::Open(request));
  if (!browser->has_lasting_profile()) RETURN_IF_ERROR(browser->WarmUp());
  return browser;
}

}  // namespace

class BrowserPool::State {
 public:
  using Spare = std::future<absl::StatusOr<std::unique_ptr<Browser>>>;

  Supply supply;
  std::mutex mutex;
  BrowserRequest request;
  Spare spare;
};

BrowserPool::BrowserPool(Supply supply) : state_(std::make_unique<State>(supply)) {}

BrowserPool::~BrowserPool() = default;

void BrowserPool::Warm(const BrowserOptions& options) { Refill({.options = options}); }

absl::StatusOr<std::unique_ptr<Browser>> BrowserPool::Take(const BrowserRequest& request) {
  State::Spare spare;
  {
    const std::lock_guard lock(state_->mutex);
    if (state_->request == request) spare = std::move(state_->spare);
  }
  if (spare.valid()) {
    // It may have died while it waited.
    absl::StatusOr<std::unique_ptr<Browser>> browser = spare.get();
    if (browser.ok() && (*browser)->Greet().ok()) return browser;
  }
  return Browser::Open(request);
}

void BrowserPool::Refill(const BrowserRequest& request) {
  if (state_->supply != kFresh || !request.options.cdp_url.empty()) return;
  State::Spare unwanted;  // Dropped after the lock, since that waits for its browser.
  const std::lock_guard lock(state_->mutex);
  if (state_->spare.valid() && state_->request == request) return;
  state_->request = request;
  unwanted = std::exchange(state_->spare, std::async(std::launch::async, OpenWarm, request));
}

void BrowserPool::GiveBack(const BrowserRequest& request, std::unique_ptr<Browser> browser) {
  if (state_->supply != kRecycled || !browser->is_private() || !browser->CloseTabs().ok()) return;
  std::promise<absl::StatusOr<std::unique_ptr<Browser>>> ready;
  ready.set_value(std::move(browser));
  const std::lock_guard lock(state_->mutex);
  state_->request = request;
  state_->spare = ready.get_future();
}

}  // namespace retake
