#include "harness/site/probe.h"

#include <future>

#include <absl/time/clock.h>

#include "tests/support/listener.h"

namespace retake {
namespace {

// Whether a server counts as answering when it sends this and keeps the connection open.
bool CountsAsAnswer(const std::string& response) {
  const LoopbackListener server;
  auto answers = std::async(std::launch::async, ServerAnswers, "http://" + server.address(), absl::InfiniteFuture());
  const Descriptor connection = server.Accept();
  Must(WriteAll(connection.get(), response, "the response"));
  return answers.get();
}

TEST(Probe, TakesAnyStatusButAGateways) {
  EXPECT_TRUE(CountsAsAnswer("HTTP/1.0 404 Not Found\r\n\r\n"));
  EXPECT_TRUE(CountsAsAnswer("HTTP/1.1 500 Oops\r\n\r\n"));
  EXPECT_FALSE(CountsAsAnswer("HTTP/1.1 502 Bad Gateway\r\n\r\n"));
  EXPECT_FALSE(CountsAsAnswer("HTTP/1.1 504 Gateway Timeout\r\n\r\n"));
  EXPECT_FALSE(CountsAsAnswer("220 this is no web server\r\n\r\n"));
}

TEST(Probe, TakesLargeHeadersAndReadsNoBody) {
  EXPECT_TRUE(CountsAsAnswer("HTTP/1.1 200 OK\r\nContent-Length: 9000000000\r\nLink: " + std::string(20'000, 'x') +
                             "\r\n\r\n"));
}

TEST(Probe, NeedsAnAnswerOnlyWithoutTls) {
  const LoopbackListener silent;
  EXPECT_FALSE(ServerAnswers("http://" + silent.address(), absl::Now() + absl::Milliseconds(20)));
  EXPECT_TRUE(ServerAnswers("https://" + silent.address(), absl::InfiniteFuture()));
}

}  // namespace
}  // namespace retake
