#include <algorithm>

#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>
#include <absl/time/clock.h>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/browser_arguments.h"
#include "cli/viewport_argument.h"
#include "harness/session/session.h"
#include "harness/site/dev_server.h"
#include "recorder/describe.h"

namespace retake::cli {
namespace {

// One word is a line for the shell, as in `-- "npm run build && npm start"`. Several are a program and its arguments.
std::string ShellLine(const std::vector<std::string>& words) {
  if (words.size() == 1) return words.front();
  return absl::StrJoin(words, " ", [](std::string* line, const std::string& word) { *line += ShellWord(word); });
}

bool WentWrong(const v1::Step& step) {
  return step.has_error() || std::ranges::count(step.logs(), v1::LOG_LEVEL_ERROR, &v1::LogEntry::level) > 0;
}

class Preview : public Command {
 public:
  Usage Describe() override {
    return {
        "preview", "Start a dev server, open its page, and report the logs and a screenshot",
        "retake preview -o home.png -- npm run dev",
        browser_.After(
            {{.names = "COMMAND", .value = &command_, .help = "What starts the server, after --", .required = true},
             {"-o,--output", &picture_, "The screenshot (default: preview.png). The transcript goes beside it", "PNG"},
             {"--url", &url_, "Where the server will answer (default: the localhost URL that it prints)", "URL"},
             {"--path", &path_, "The page to open on the server, such as /cart", "PATH"},
             {"--viewport", &viewport_, "The page's size (default: 1024x720)", "WxH"},
             {"--timeout", &timeout_seconds_, "How long the server may take to answer (default: 60)", "SECONDS"},
             {"--keep", &keep_, "Keep the server up afterwards, until Ctrl-C"},
             {"--json", &json_, "Print the result as one line of JSON"}})};
  }

  absl::StatusOr<Exit> Run() override {
    if (!(timeout_seconds_ > 0)) return absl::InvalidArgumentError("--timeout must be more than 0 seconds");
    if (picture_.extension() == ".retake")
      return absl::InvalidArgumentError("-o names the screenshot, such as home.png");
    v1::Action launch;
    ASSIGN_OR_RETURN(*launch.mutable_launch()->mutable_settings(), SettingsWithViewport(viewport_));
    SessionOptions options = browser_.Options();
    options.transcript = std::filesystem::path(picture_).replace_extension(".retake");

    ASSIGN_OR_RETURN(
        const auto server,
        DevServer::Start({.command = ShellLine(command_), .url = url_, .timeout = absl::Seconds(timeout_seconds_)}));
    launch.mutable_launch()->set_url(
        path_.empty() ? server->url() : server->origin() + "/" + std::string(absl::StripPrefix(path_, "/")));
    Session session(options);
    ASSIGN_OR_RETURN(const v1::Step step, session.Act(launch));
    RETURN_IF_ERROR(session.Finish());
    if (step.has_screenshot()) RETURN_IF_ERROR(WriteFile(picture_, step.screenshot().data()));
    Report(step, *server, options.transcript);

    RETURN_IF_ERROR(server->CheckRunning());
    while (keep_) {
      absl::SleepFor(absl::Milliseconds(200));
      RETURN_IF_ERROR(server->CheckRunning());
    }
    return step.has_error() ? Exit::kFailed : Exit::kFine;
  }

 private:
  void Report(const v1::Step& step, const DevServer& server, const std::filesystem::path& transcript) const {
    if (json_) {
      JsonArray logs;
      for (const v1::LogEntry& entry : step.logs()) logs.emplace_back(retake::Describe(entry));
      JsonObject result = {
          {"url", step.url()}, {"server_url", server.url()},           {"text", step.text()},
          {"logs", logs},      {"server_output", server.LastOutput()}, {"transcript", transcript.string()}};
      if (step.has_screenshot()) result["screenshot"] = picture_.string();
      if (step.has_error()) result["error"] = step.error().message();
      return PrintLine(SerializeJson(result));
    }
    PrintLine(step.text());
    // A build error reaches the page as a bare 500. The server has the details.
    if (WentWrong(step)) PrintLine("\nThe server's output ends:\n" + server.LastOutput());
    PrintLine("");
    if (step.has_screenshot()) PrintLine("Screenshot: " + picture_.string());
    PrintLine("Transcript: " + transcript.string());
    if (keep_) PrintLine("The server stays up at " + server.url() + " until Ctrl-C.");
  }

  BrowserArguments browser_;
  std::vector<std::string> command_;
  std::filesystem::path picture_ = "preview.png";
  std::string url_;
  std::string path_;
  std::string viewport_;
  double timeout_seconds_ = 60;
  bool keep_ = false;
  bool json_ = false;
};

const Registration<Preview> kPreview;

}  // namespace
}  // namespace retake::cli
