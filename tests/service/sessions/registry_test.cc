#include "service/sessions/registry.h"

#include "tests/support/support.h"

namespace retake {
namespace {

using absl::StatusCode;

// Its sessions find no browser, so they stay as they are before a launch.
class SessionRegistry : public testing::Test {
 protected:
  std::unique_ptr<Registry> Create() { return Must(Registry::Create(options_)); }

  Scratch scratch_;
  RegistryOptions options_{
      .session = {.browser = {.executable = scratch_ / "no-browser"}}, .folder = scratch_ / "runs", .max_sessions = 2};
};

TEST_F(SessionRegistry, GivesARetryTheSameSession) {
  const auto registry = Create();
  const auto session = Must(registry->Open("request"));
  EXPECT_EQ(Must(registry->Open("request")), session);
  EXPECT_NE(Must(registry->Open("")), session);
  EXPECT_EQ(Must(registry->Find(session->id())), session);
  EXPECT_THAT(registry->Find("other"), FailsWith(StatusCode::kNotFound, "there is no session"));
}

TEST_F(SessionRegistry, HoldsSessionsAndReservationsToTheLimit) {
  const auto registry = Create();
  const auto session = Must(registry->Open(""));
  Registry::Reservation reservation = Must(registry->Reserve());
  EXPECT_THAT(registry->Open(""), FailsWith(StatusCode::kResourceExhausted, "limit of 2 sessions"));
  registry->Release(std::move(reservation));
  session->End("it is done");
  session->AwaitEnd();
  EXPECT_EQ(registry->capacity().used(), 0);
}

TEST_F(SessionRegistry, ForgetsASessionWhoseLaunchWasRefused) {
  const auto registry = Create();
  const auto refused = Must(registry->Open("request"));
  v1::Action launch;
  launch.mutable_launch()->set_url("about:blank");
  EXPECT_THAT(refused->Act(launch, "request", [] { return false; }),
              FailsWith(StatusCode::kFailedPrecondition, "no-browser"));
  EXPECT_NE(Must(registry->Open("request")), refused);
  EXPECT_THAT(registry->Find(refused->id()), FailsWith(StatusCode::kNotFound, ""));
}

TEST_F(SessionRegistry, EndsAnIdleSession) {
  options_.idle_timeout = absl::Milliseconds(1);
  const auto registry = Create();
  const auto session = Must(registry->Open(""));
  session->AwaitEnd();
  EXPECT_THAT(session->Act({}, "", [] { return false; }), FailsWith(StatusCode::kFailedPrecondition, "it was idle"));
}

TEST_F(SessionRegistry, AnswersWhileItStops) {
  std::unique_ptr<Registry> registry;
  std::string id;
  bool found = false;
  options_.on_end = [&](auto&) { found = registry->Find(id).ok(); };
  registry = Create();
  id = Must(registry->Open(""))->id();
  registry->Stop();
  EXPECT_TRUE(found);
}

TEST_F(SessionRegistry, KeepsNoSessionOpenAfterAStop) {
  const auto registry = Create();
  const auto session = Must(registry->Open(""));
  Registry::Reservation reservation = Must(registry->Reserve());
  registry->Stop();
  EXPECT_TRUE(session->ended_at().has_value());
  EXPECT_THAT(registry->Open(""), FailsWith(StatusCode::kUnavailable, "stopping"));

  auto replayed = std::make_unique<Session>(reservation.options);
  const auto late = registry->Adopt(std::move(reservation), std::move(replayed), {});
  EXPECT_THAT(late->Act({}, "", [] { return false; }),
              FailsWith(StatusCode::kFailedPrecondition, "the service stopped"));
}

}  // namespace
}  // namespace retake
