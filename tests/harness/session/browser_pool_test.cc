#include "harness/session/browser_pool.h"

#include <absl/synchronization/notification.h>

#include "tests/harness/session/fake_browser.h"
#include "tests/support/support.h"

namespace retake {
namespace {

// A pool whose first browser, the spare, talks to `spare_`, and whose others talk to `fresh_`.
class SpareBrowser : public testing::Test {
 protected:
  // Has the spare fail from the `nth` call after its warm-up, which ends with a detach.
  void FailAfterWarmUp(int nth, Fault fault) {
    spare_.fault = fault;
    spare_.answer = [this, nth](const Json& call, JsonArray& events) {
      if (call["method"].view() == "Target.detachFromTarget" && !warm_.HasBeenNotified()) {
        spare_.failing_call = spare_.calls + nth;
        warm_.Notify();
      }
      return AnswerAsBrowser(call, events);
    };
    pool_.Warm({});
    warm_.WaitForNotification();
  }

  void HangAtStart() {
    spare_.failing_call = 1;
    spare_.fault = Fault::kHang;
    pool_.Warm({});
    opening_.WaitForNotification();
  }

  bool TakesTheSpare() {
    const std::unique_ptr<Browser> browser = Must(pool_.Take({}, NeverCancelled));
    const int calls = fresh_.calls;
    Must(browser->connection().Call("", "Browser.getVersion"));
    return fresh_.calls == calls;
  }

  FakePeer spare_{.answer = AnswerAsBrowser};
  FakePeer fresh_{.answer = AnswerAsBrowser};
  absl::Notification opening_;
  absl::Notification warm_;
  absl::Status spare_start_;
  BrowserPool pool_{BrowserPool::kFresh, [this](auto&, auto& cancelled) {
                      if (opening_.HasBeenNotified()) return OpenFakeBrowser(fresh_, cancelled);
                      opening_.Notify();
                      auto browser = OpenFakeBrowser(spare_, cancelled);
                      spare_start_ = browser.status();
                      return browser;
                    }};
};

TEST_F(SpareBrowser, ServesOneLaunch) {
  FailAfterWarmUp(1000, Fault::kDie);
  EXPECT_TRUE(TakesTheSpare());
  EXPECT_FALSE(TakesTheSpare());
}

TEST_F(SpareBrowser, IsReplacedIfItHasDied) {
  FailAfterWarmUp(1, Fault::kDie);
  EXPECT_FALSE(TakesTheSpare());
}

TEST_F(SpareBrowser, IsReplacedIfOnlyItsRendererHangs) {
  FailAfterWarmUp(2, Fault::kHang);
  EXPECT_FALSE(TakesTheSpare());
}

TEST_F(SpareBrowser, IsOvertakenIfItsStartHangs) {
  HangAtStart();
  EXPECT_FALSE(TakesTheSpare());
  EXPECT_THAT(spare_start_, FailsWith(absl::StatusCode::kCancelled, ""));
}

TEST_F(SpareBrowser, IsNotAwaitedByACancelledLaunch) {
  HangAtStart();
  EXPECT_THAT(pool_.Take({}, [] { return true; }), FailsWith(absl::StatusCode::kCancelled, ""));
  EXPECT_THAT(spare_start_, FailsWith(absl::StatusCode::kCancelled, ""));
  EXPECT_EQ(fresh_.calls, 0);
}

}  // namespace
}  // namespace retake
