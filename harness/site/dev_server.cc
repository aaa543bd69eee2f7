#include "harness/site/dev_server.h"

#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/time/clock.h>

#include "base/text.h"
#include "harness/site/probe.h"
#include "harness/site/process_group.h"
#include "harness/site/server_output.h"

namespace retake {
namespace {

constexpr absl::Duration kProbeInterval = absl::Milliseconds(25);
// A server may accept at once and answer only when it has compiled. One that never does must not hide the next.
constexpr absl::Duration kProbePatience = absl::Seconds(10);
constexpr size_t kLinesReported = 20;

}  // namespace

DevServer::DevServer(std::string command, std::unique_ptr<ProcessGroup> group)
    : command_(std::move(command)), group_(std::move(group)) {}

DevServer::~DevServer() = default;

absl::StatusOr<std::unique_ptr<DevServer>> DevServer::Start(const DevServerOptions& options) {
  if (absl::StripAsciiWhitespace(options.command).empty()) {
    return absl::InvalidArgumentError("the dev server's command is empty");
  }
  DevServerOptions resolved = options;
  if (!options.url.empty()) {
    if (!absl::StrContains(options.url, "://")) resolved.url = "http://" + options.url;
    RETURN_IF_ERROR(OriginOfServer(resolved.url).status());
    if (ServerAnswers(resolved.url, absl::Now() + absl::Seconds(1))) {
      return absl::FailedPreconditionError(
          absl::StrCat("another server already answers at ", resolved.url, ": stop it, or use it without a command"));
    }
  }
  ASSIGN_OR_RETURN(auto group, ProcessGroup::Start(options.command, options.folder));
  std::unique_ptr<DevServer> server(new DevServer(options.command, std::move(group)));
  RETURN_IF_ERROR(server->AwaitAnswer(resolved));
  return server;
}

absl::Status DevServer::AwaitAnswer(const DevServerOptions& options) {
  const absl::Time deadline = absl::Now() + options.timeout;
  std::vector<std::string> urls;
  do {
    RETURN_IF_ERROR(CheckRunning());
    urls = options.url.empty() ? group_->output().LocalUrls() : std::vector{options.url};
    for (const std::string& url : urls) {
      if (ServerAnswers(url, std::min(deadline, absl::Now() + kProbePatience))) {
        url_ = url;
        return absl::OkStatus();
      }
    }
    absl::SleepFor(kProbeInterval);
  } while (absl::Now() < deadline);
  return Failure(absl::StatusCode::kDeadlineExceeded,
                 absl::StrCat(urls.empty() ? "printed no localhost URL" : "did not answer at " + urls.front(),
                              " within ", absl::ToDoubleSeconds(options.timeout), " s"));
}

std::string DevServer::origin() const { return *OriginOfServer(url_); }

absl::Status DevServer::CheckRunning() const {
  const std::optional<std::string> ending = group_->Ending();
  return ending ? Failure(absl::StatusCode::kUnavailable, *ending) : absl::OkStatus();
}

std::string DevServer::LastOutput() const { return group_->output().LastLines(kLinesReported); }

absl::Status DevServer::Failure(absl::StatusCode code, absl::string_view what) const {
  const std::string output = LastOutput();
  return {code, absl::StrCat("the dev server `", Shorten(command_, 200), "` ", what,
                             output.empty() ? ", and printed nothing" : ". Its output ends:\n  ",
                             absl::StrJoin(absl::StrSplit(output, '\n'), "\n  "))};
}

}  // namespace retake
