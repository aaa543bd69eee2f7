#include "harness/cdp/connection.h"

#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>

#include "tests/support/fake_transport.h"
#include "tests/support/support.h"

namespace retake::cdp {
namespace {

using absl::StatusCode;
using testing::ElementsAre;

class CdpClient : public testing::Test {
 protected:
  void FailCall(int nth, Fault fault) {
    peer_.failing_call = nth;
    peer_.fault = fault;
  }

  // Its answer comes after all that is in the inbox.
  absl::StatusOr<Json> RoundTrip() { return cdp_.Call("", "Any.method"); }

  Connection::Listener Hear(const std::string& name) {
    return [this, name](const SessionId& session, const Json&) { heard_.push_back(name + session); };
  }

  FakePeer peer_;
  std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
  Connection cdp_{inbox_, FakeTransport(peer_, *inbox_)};
  std::vector<std::string> heard_;
};

TEST_F(CdpClient, MatchesAnswersToCallsInAnyOrder) {
  FailCall(1, Fault::kHang);
  const Connection::Pending first = cdp_.Send("", "First.method");
  const Connection::Pending second = cdp_.Send("", "Second.method");
  inbox_->Push(R"({"id": 2, "result": {"name": "second"}})");
  inbox_->Push(R"({"id": 9, "result": {"name": "nobody's"}})");
  inbox_->Push(R"({"id": 1, "result": {"name": "first"}})");
  EXPECT_EQ(Must(cdp_.Await(first))["name"].text(), "first");
  EXPECT_EQ(Must(cdp_.Await(second))["name"].text(), "second");
}

TEST_F(CdpClient, LivesOnAfterARefusal) {
  FailCall(1, Fault::kRefuse);
  EXPECT_THAT(RoundTrip(), FailsWith(StatusCode::kAborted, "refused"));
  Must(RoundTrip());
}

TEST_F(CdpClient, FailsForGoodAfterAGarbledMessage) {
  FailCall(1, Fault::kGarble);
  EXPECT_THAT(RoundTrip(), FailsWith(StatusCode::kUnavailable, "the browser sent"));
  EXPECT_THAT(RoundTrip(), FailsWith(StatusCode::kUnavailable, "the browser sent"));
}

TEST_F(CdpClient, HearsTheLastEventsOfADyingBrowser) {
  cdp_.On("Log.entry", Hear("log"));
  inbox_->Push(R"({"method": "Log.entry"})");
  FailCall(1, Fault::kDie);
  EXPECT_THAT(RoundTrip(), FailsWith(StatusCode::kUnavailable, "the browser died"));
  EXPECT_THAT(heard_, ElementsAre("log"));
}

TEST_F(CdpClient, AbandonsOnlyTheCallsOfATargetThatLeaves) {
  FailCall(1, Fault::kHang);
  const Connection::Pending staying = cdp_.Send("a", "Any.method");
  const Connection::Pending leaving = cdp_.Send("b", "Any.method");
  inbox_->Push(R"({"method": "Target.detachedFromTarget", "params": {"sessionId": "b"}})");
  EXPECT_THAT(cdp_.Await(leaving), FailsWith(StatusCode::kAborted, "the page closed"));
  EXPECT_FALSE(staying.result->has_value());
}

TEST_F(CdpClient, LetsAListenerAddListeners) {
  cdp_.On("Page.event", [this](const SessionId& session, const Json&) {
    if (session != "1") return;
    cdp_.On("Page.event", Hear("added"));
    // Enough to move both the event's list and the table of lists.
    for (int i = 0; i < 100; ++i) {
      cdp_.On("Page.event", [](auto&, auto&) {});
      cdp_.On(absl::StrCat("Other.event", i), [](auto&, auto&) {});
    }
  });
  cdp_.On("Page.event", Hear("old"));
  inbox_->Push(R"({"method": "Page.event", "sessionId": "1"})");
  inbox_->Push(R"({"method": "Page.event", "sessionId": "2"})");
  Must(RoundTrip());
  EXPECT_THAT(heard_, ElementsAre("old1", "old2", "added2"));
}

TEST_F(CdpClient, RingsAlarmsInTheOrderOfTheirTimes) {
  cdp_.At(absl::UnixEpoch() + absl::Seconds(1), [this] { heard_.emplace_back("second"); });
  cdp_.At(absl::UnixEpoch(), [this] { heard_.emplace_back("first"); });
  cdp_.At(absl::InfiniteFuture(), [this] { heard_.emplace_back("never"); });
  Must(RoundTrip());
  EXPECT_THAT(heard_, ElementsAre("first", "second"));
}

TEST_F(CdpClient, ForgetsListenersAlarmsAndTheCancelCheck) {
  cdp_.On("Page.event", Hear("event"));
  cdp_.At(absl::UnixEpoch(), [this] { heard_.emplace_back("alarm"); });
  cdp_.CancelWhen([] { return true; });
  cdp_.Forget();
  inbox_->Push(R"({"method": "Page.event"})");
  EXPECT_FALSE(Must(cdp_.WaitUntil([] { return false; }, absl::Now() + absl::Milliseconds(5), "nothing")));
  EXPECT_THAT(heard_, ElementsAre());
}

TEST_F(CdpClient, NamesWhatASilentPageWithheld) {
  FailCall(1, Fault::kHang);
  cdp_.Limit(absl::InfiniteDuration(), absl::Milliseconds(1));
  EXPECT_THAT(RoundTrip(), FailsWith(StatusCode::kDeadlineExceeded, "was waiting for an answer to Any.method"));
}

TEST_F(CdpClient, KeepsTheDeadlineWhileSilenceIsExcused) {
  FailCall(1, Fault::kHang);
  cdp_.ExcuseSilenceWhile([] { return true; });
  cdp_.Limit(absl::Milliseconds(20), absl::Milliseconds(1));
  EXPECT_THAT(RoundTrip(), FailsWith(StatusCode::kDeadlineExceeded, "the step passed its deadline of 20ms"));
}

TEST_F(CdpClient, StopsWaitingWhenCancelled) {
  FailCall(1, Fault::kHang);
  int checks = 0;
  cdp_.CancelWhen([&] { return ++checks == 2; });
  EXPECT_THAT(RoundTrip(), FailsWith(StatusCode::kCancelled, "cancelled"));
}

}  // namespace
}  // namespace retake::cdp
