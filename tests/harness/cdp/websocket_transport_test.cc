#include "harness/cdp/transport.h"
#include "tests/support/listener.h"

namespace retake::cdp {
namespace {

TEST(WebSocketTransport, StopsConnectingWhenCancelled) {
  const LoopbackListener silent;
  Inbox inbox;
  int checks = 0;
  EXPECT_THAT(OpenWebSocket("http://" + silent.address(), inbox, [&] { return ++checks > 3; }),
              FailsWith(absl::StatusCode::kCancelled, "cancelled"));
  // Sitting out the time limit would have taken 200.
  EXPECT_LT(checks, 20);
}

}  // namespace
}  // namespace retake::cdp
