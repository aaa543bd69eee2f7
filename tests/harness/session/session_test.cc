#include "harness/session/session.h"

#include <sys/stat.h>

#include <future>

#include <absl/strings/str_cat.h>

#include "base/protobuf.h"
#include "harness/session/browser_pool.h"
#include "recorder/recording.h"
#include "tests/harness/session/fake_browser.h"
#include "tests/support/support.h"

namespace retake {
namespace {

using absl::StatusCode;

// The fake answers at once or never, so its silence needs little patience.
constexpr char kImpatientLaunch[] =
    R"({"launch": {"url": "http://shop.test/", "settings": {"unresponsive_timeout_ms": 2000}}})";
constexpr char kLaunch[] = R"({"launch": {"url": "http://shop.test/"}})";
constexpr char kClick[] = R"({"click": {"target": {"point": {"x": 4, "y": 4}}}})";
constexpr char kClose[] = R"({"close": {}})";

v1::Action ActionFrom(absl::string_view json) {
  v1::Action action;
  Must(FromJson(json, action));
  return action;
}

// A recorded session on a fake browser.
struct FakeSession {
  absl::StatusOr<v1::Step> Act(absl::string_view json) { return session.Act(ActionFrom(json)); }

  Scratch scratch;
  std::filesystem::path transcript = scratch / "run.retake";
  FakePeer peer{.answer = AnswerAsBrowser};
  BrowserPool pool{BrowserPool::kRecycled, [this](auto&, auto& cancelled) { return OpenFakeBrowser(peer, cancelled); }};
  Session session{{.pool = &pool, .transcript = transcript}};
};

void ExpectWholeTranscript(FakeSession& fake, const std::vector<v1::Step>& steps) {
  Must(fake.session.Finish());
  if (steps.empty()) {
    EXPECT_FALSE(std::filesystem::exists(fake.transcript));
    return;
  }
  const auto recording = Must(Recording::Open(fake.transcript));
  EXPECT_EQ(recording->Caveat(), "");
  EXPECT_TRUE(recording->end().has_value());
  ASSERT_EQ(recording->steps().size(), steps.size());
  for (size_t i = 0; i < steps.size(); ++i) {
    EXPECT_EQ(recording->steps()[i].text(), steps[i].text());
    if (steps[i].has_screenshot()) Must(recording->ReadBlob(steps[i].screenshot().blob_id()));
  }
}

TEST(Session, RecordsEachStepBetweenALaunchAndAClose) {
  FakeSession fake;
  EXPECT_THAT(fake.Act(kClick), FailsWith(StatusCode::kFailedPrecondition, "launch comes first"));
  std::vector<v1::Step> steps;
  for (const char* action : {kLaunch, kClick, kClose}) {
    steps.push_back(Must(fake.Act(action)));
    EXPECT_EQ(steps.back().error().message(), "");
    EXPECT_EQ(steps.back().index(), steps.size());
  }
  EXPECT_EQ(steps[1].url(), "http://shop.test/");
  EXPECT_THAT(fake.Act(kClick), FailsWith(StatusCode::kFailedPrecondition, "the browser is closed"));
  EXPECT_EQ(Must(fake.Act(kClose)).index(), 3);
  ExpectWholeTranscript(fake, steps);
}

class FailingCall : public testing::TestWithParam<Fault> {};

TEST_P(FailingCall, LeavesACleanErrorAndAWholeTranscript) {
  const bool fatal = GetParam() != Fault::kRefuse;
  int call = 1;
  // The first call is the greeting, which comes before the session has a browser.
  for (bool reached = true; reached && !HasFailure();) {
    SCOPED_TRACE(absl::StrCat("call ", ++call));
    FakeSession fake;
    fake.peer.failing_call = call;
    fake.peer.fault = GetParam();
    std::vector<v1::Step> steps;
    std::string error;
    for (const char* action : {fatal ? kLaunch : kImpatientLaunch, kClick, R"({"type": {"text": "a"}})",
                               R"({"navigate": {"url": "http://shop.test/cart"}})", R"({"screenshot": {}})"}) {
      // The last action is there to meet a failure that came as the one before it ended.
      reached = fake.peer.calls >= call;
      const absl::StatusOr<v1::Step> step = fake.Act(action);
      if (step.ok()) {
        steps.push_back(*step);
        EXPECT_EQ(step->has_error(), !step->error().message().empty());
        EXPECT_EQ(step->error().session_closed(), !fake.session.is_open());
      } else {
        // A setting that the browser refuses is the caller's mistake.
        EXPECT_TRUE(absl::IsFailedPrecondition(step.status()) || (!fatal && absl::IsInvalidArgument(step.status())))
            << step.status();
        EXPECT_FALSE(fake.session.is_open());
      }
      if (error.empty()) error = step.ok() ? step->error().message() : std::string(step.status().message());
    }
    if (fatal && reached) {
      EXPECT_THAT(error, testing::HasSubstr(GetParam() == Fault::kDie ? "the browser died" : "the browser sent"));
      EXPECT_FALSE(fake.session.is_open());
    }
    ExpectWholeTranscript(fake, steps);
  }
  EXPECT_GT(call, 50);
}

INSTANTIATE_TEST_SUITE_P(Session, FailingCall, testing::Values(Fault::kRefuse, Fault::kDie, Fault::kGarble));

// Makes the browser hang after it has answered `method`, and cancels the session then.
void CancelAfter(FakeSession& fake, const std::string& method) {
  fake.peer.answer = [&fake, method](const Json& call, JsonArray& events) {
    if (call["method"].view() == method && fake.peer.failing_call == 0) {
      fake.peer.failing_call = fake.peer.calls + 1;
      fake.peer.fault = Fault::kHang;
      fake.session.Cancel();
    }
    return AnswerAsBrowser(call, events);
  };
}

TEST(Session, CancelEndsARunningStep) {
  FakeSession fake;
  const v1::Step launch = Must(fake.Act(kLaunch));
  CancelAfter(fake, "Input.dispatchMouseEvent");
  const v1::Step click = Must(fake.Act(kClick));
  EXPECT_EQ(click.error().kind(), v1::ERROR_KIND_CANCELLED);
  EXPECT_THAT(fake.Act(kLaunch), FailsWith(StatusCode::kCancelled, "cancelled"));
  ExpectWholeTranscript(fake, {launch, click});
}

TEST(Session, CancelReachesABrowserThatIsOpeningItsTab) {
  FakeSession fake;
  CancelAfter(fake, "Target.createBrowserContext");
  EXPECT_THAT(std::string(fake.Act(kLaunch).status().message()), testing::HasSubstr("the session was cancelled"));
}

TEST(Session, CancelReachesAStartingBrowser) {
  const Scratch scratch;
  ASSERT_EQ(mkfifo((scratch / "started").c_str(), 0600), 0);
  Must(WriteFile(scratch / "browser", "#!/bin/sh\necho $$ > \"${0%/*}/started\"\nexec sleep 600\n",
                 std::filesystem::perms::owner_all));
  Session session({.browser = {.executable = scratch / "browser"}});
  auto launch = std::async(std::launch::async, [&] { return session.Act(ActionFrom(kLaunch)); });
  const int pid = std::stoi(Contents(scratch / "started"));
  session.Cancel();
  EXPECT_THAT(launch.get(), FailsWith(StatusCode::kCancelled, "cancelled"));
  EXPECT_FALSE(std::filesystem::exists(absl::StrCat("/proc/", pid)));
}

}  // namespace
}  // namespace retake
