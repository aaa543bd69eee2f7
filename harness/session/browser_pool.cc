#include "harness/session/browser_pool.h"

#include <future>
#include <mutex>

#include <absl/strings/str_cat.h>

#include "harness/chromium/browser.h"
#include "harness/page/runtime.h"

namespace retake {
namespace {

// Has the tab's process compile Retake's scripts and draw some text, which any page needs. It leaves the tab blank.
absl::Status WarmUp(Browser& browser) {
  RETURN_IF_ERROR(browser.OpenTab().status());
  if (browser.clock() != v1::CLOCK_VIRTUAL) return absl::OkStatus();
  cdp::Connection& cdp = browser.connection();
  ASSIGN_OR_RETURN(const Json attached,
                   cdp.Call("", "Target.attachToTarget", {{"targetId", browser.tab_id()}, {"flatten", true}}));
  const cdp::SessionId session = attached["sessionId"].text();
  Runtime::Rehearse(cdp, session);
  for (const char* content : {"<p>Aa <b style='font-family: sans-serif'>Aa</b> <button>Aa</button><iframe>", ""}) {
    const std::string lay_out = absl::StrCat("document.body.innerHTML = `", content, "`; document.body.offsetTop");
    RETURN_IF_ERROR(cdp.Call(session, "Runtime.evaluate", {{"expression", lay_out}}).status());
    RETURN_IF_ERROR(cdp.Call(session, "HeadlessExperimental.beginFrame").status());
  }
  return cdp.Call("", "Target.detachFromTarget", {{"sessionId", session}}).status();
}

absl::StatusOr<std::unique_ptr<Browser>> OpenWarm(const BrowserRequest& request) {
  ASSIGN_OR_RETURN(std::unique_ptr<Browser> browser, Browser::Open(request));
  if (!browser->has_lasting_profile()) RETURN_IF_ERROR(WarmUp(*browser));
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
