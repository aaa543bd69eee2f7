#include "harness/site/dev_server.h"

#include <fcntl.h>
#include <sys/file.h>

#include "harness/site/probe.h"
#include "harness/site/server_output.h"
#include "tests/support/support.h"

namespace retake {
namespace {

using absl::StatusCode;
using testing::ElementsAre;
using testing::IsEmpty;

const std::string kPythonServer = "/usr/bin/python3 -m http.server --bind 127.0.0.1 0";

std::vector<std::string> UrlsIn(absl::string_view text) {
  ServerOutput output;
  for (const char& byte : text) output.Append({&byte, 1});
  return output.LocalUrls();
}

TEST(ServerOutput, FindsAUrlThroughColoursAndHyperlinks) {
  EXPECT_THAT(
      UrlsIn(
          "  \x1b[32m➜\x1b[39m  \x1b[1mLocal\x1b[22m:   \x1b[36mhttp://localhost:\x1b[1m5173\x1b[22m/app/\x1b[39m\n"),
      ElementsAre("http://localhost:5173/app/"));
  EXPECT_THAT(UrlsIn("\x1b]8;;http://localhost:80/\x1b\\https://localhost:8443\x1b]8;;\x07\r\n"),
              ElementsAre("https://localhost:8443/"));
}

TEST(ServerOutput, KnowsTheUsualWordings) {
  EXPECT_THAT(UrlsIn("Serving HTTP on :: port 8000 (http://[::]:8000/) ...\n"),
              ElementsAre("http://[::1]:8000/", "http://localhost:8000/"));
  EXPECT_THAT(UrlsIn("Running on http://0.0.0.0:5000.\n"), ElementsAre("http://127.0.0.1:5000/"));
  EXPECT_THAT(UrlsIn("Listening on localhost:4200, open your browser"), ElementsAre("http://localhost:4200/"));
  EXPECT_THAT(UrlsIn("App listening on port 3000\n"), ElementsAre("http://localhost:3000/"));
}

TEST(ServerOutput, PassesOverOtherServers) {
  EXPECT_THAT(UrlsIn("Docs: https://example.com/ http://localhost.example.com:80/\n"
                     "Proxy created: /api -> http://localhost:8080\n"
                     "Debugger listening on ws://127.0.0.1:9229/id\n"
                     "Network: http://192.168.0.7:5173/\n"),
              IsEmpty());
  EXPECT_THAT(UrlsIn("API at http://localhost:4000\nLocal: http://localhost:3000\n"),
              ElementsAre("http://localhost:3000/"));
}

TEST(ServerOutput, KeepsTheEndOfAFlood) {
  ServerOutput output;
  output.Append(std::string(1 << 20, 'x'));
  for (int i = 0; i < 200; ++i) output.Append("\n" + std::to_string(i));
  EXPECT_EQ(output.LastLines(2), "198\n199");
}

TEST(DevServer, AnswersFromItsFolderUntilItIsDestroyed) {
  const Scratch scratch;
  auto server = Must(DevServer::Start({.command = "touch started && " + kPythonServer, .folder = scratch.path()}));
  const std::string url = server->url();
  EXPECT_EQ(url, server->origin() + "/");
  EXPECT_TRUE(std::filesystem::exists(scratch / "started"));
  Must(server->CheckRunning());
  EXPECT_THAT(DevServer::Start({.command = "true", .url = url}),
              FailsWith(StatusCode::kFailedPrecondition, "another server already answers"));
  server.reset();
  EXPECT_FALSE(ServerAnswers(url, absl::InfiniteFuture()));
}

TEST(DevServer, StopsChildrenThatIgnoreSigterm) {
  const Scratch scratch;
  Must(DevServer::Start({.command = "trap '' TERM; flock held " + kPythonServer + " &", .folder = scratch.path()}));
  // This blocks for as long as any of them lives.
  EXPECT_EQ(flock(Descriptor(open((scratch / "held").c_str(), O_RDONLY)).get(), LOCK_EX), 0);
}

TEST(DevServer, ReportsWhatWentWrong) {
  EXPECT_THAT(DevServer::Start({.command = "echo first; echo last >&2; exit 7"}),
              FailsWith(StatusCode::kUnavailable, "exited with status 7. Its output ends:\n  first\n  last"));
  EXPECT_THAT(DevServer::Start({.command = "true"}), FailsWith(StatusCode::kUnavailable, "printed nothing"));
  EXPECT_THAT(DevServer::Start({.command = "cat", .timeout = absl::Milliseconds(100)}),
              FailsWith(StatusCode::kDeadlineExceeded, "printed no localhost URL within 0.1 s"));
  EXPECT_THAT(DevServer::Start({.command = "true", .folder = "no/such/folder"}),
              FailsWith(StatusCode::kNotFound, "no/such/folder"));
  EXPECT_THAT(DevServer::Start({.command = "true", .url = "ftp://localhost"}),
              FailsWith(StatusCode::kInvalidArgument, "not an http or https URL"));
  EXPECT_THAT(DevServer::Start({.command = " "}), FailsWith(StatusCode::kInvalidArgument, "empty"));
}

}  // namespace
}  // namespace retake
