#include "harness/session/browser_pool.h"

#include <atomic>
#include <future>
#include <mutex>

#include <absl/base/thread_annotations.h>
#include <absl/strings/str_cat.h>

#include "harness/chromium/browser.h"
#include "harness/page/runtime.h"

namespace retake {
namespace {

// A live browser answers in a few milliseconds, and starts in well under a second.
constexpr absl::Duration kSpareAnswerLimit = absl::Seconds(1);
constexpr absl::Duration kSpareHeadStart = absl::Seconds(2);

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

// A browser that is ready, or on its way. Destruction cancels its start.
class Spare {
 public:
  using Result = absl::StatusOr<std::unique_ptr<Browser>>;

  Spare(const BrowserPool::Opener& open, const BrowserRequest& request)
      : browser_(std::async(std::launch::async, [this, open, request]() -> Result {
          ASSIGN_OR_RETURN(std::unique_ptr<Browser> browser, open(request, [this] { return dropped_.load(); }));
          if (!browser->has_lasting_profile()) RETURN_IF_ERROR(WarmUp(*browser));
          return browser;
        })) {}

  explicit Spare(std::unique_ptr<Browser> browser) {
    std::promise<Result> ready;
    ready.set_value(std::move(browser));
    browser_ = ready.get_future();
  }

  ~Spare() { dropped_ = true; }

  // Whether its start has ended, well or badly, after waiting at most `patience`.
  bool HasStarted(absl::Duration patience = absl::ZeroDuration()) const {
    return browser_.wait_for(absl::ToChronoNanoseconds(patience)) == std::future_status::ready;
  }

  // Null if it did not start, or has since died or hung. Needs HasStarted.
  std::unique_ptr<Browser> TakeIfAlive(const CancelCheck& cancelled) {
    Result browser = browser_.get();
    if (!browser.ok()) return nullptr;
    (*browser)->connection().CancelWhen(cancelled);
    return (*browser)->CheckAlive(kSpareAnswerLimit) ? *std::move(browser) : nullptr;
  }

 private:
  std::atomic<bool> dropped_ = false;
  std::future<Result> browser_;
};

}  // namespace

class BrowserPool::State {
 public:
  const Supply supply;
  const Opener open;
  std::mutex mutex;
  BrowserRequest request ABSL_GUARDED_BY(mutex);
  // Dropping one waits for its thread and its browser, so that is done after the lock.
  std::unique_ptr<Spare> spare ABSL_GUARDED_BY(mutex);
};

BrowserPool::BrowserPool(Supply supply) : BrowserPool(supply, Browser::Open) {}

BrowserPool::BrowserPool(Supply supply, Opener open) : state_(new State{supply, std::move(open)}) {}

BrowserPool::~BrowserPool() = default;

void BrowserPool::Warm(const BrowserOptions& options) { Refill({.options = options}); }

absl::StatusOr<std::unique_ptr<Browser>> BrowserPool::Take(const BrowserRequest& request,
                                                           const CancelCheck& cancelled) {
  std::unique_ptr<Spare> spare;
  if (const std::lock_guard lock(state_->mutex); state_->request == request) spare = std::move(state_->spare);
  if (!spare) return state_->open(request, cancelled);

  // A spare that is long in starting may be slow or hung, so a new browser races it. Two cannot share a profile.
  const absl::Time race = request.options.profile.empty() ? absl::Now() + kSpareHeadStart : absl::InfiniteFuture();
  while (!spare->HasStarted(kCancelCheckInterval)) {
    if (cancelled()) return CancelledStatus();
    if (absl::Now() < race) continue;
    auto rival = state_->open(request, [&] { return cancelled() || spare->HasStarted(); });
    if (rival.ok()) (*rival)->connection().CancelWhen(cancelled);
    if (!absl::IsCancelled(rival.status())) return rival;
  }
  if (std::unique_ptr<Browser> browser = spare->TakeIfAlive(cancelled)) return browser;
  return state_->open(request, cancelled);
}

void BrowserPool::Refill(const BrowserRequest& request) {
  if (state_->supply != kFresh || !request.options.cdp_url.empty()) return;
  std::unique_ptr<Spare> unwanted;
  const std::lock_guard lock(state_->mutex);
  if (state_->spare && state_->request == request) return;
  state_->request = request;
  unwanted = std::exchange(state_->spare, std::make_unique<Spare>(state_->open, request));
}

void BrowserPool::GiveBack(const BrowserRequest& request, std::unique_ptr<Browser> browser) {
  if (state_->supply != kRecycled || !browser->is_private() || !browser->CloseTabs().ok()) return;
  std::unique_ptr<Spare> unwanted;
  const std::lock_guard lock(state_->mutex);
  state_->request = request;
  unwanted = std::exchange(state_->spare, std::make_unique<Spare>(std::move(browser)));
}

}  // namespace retake
