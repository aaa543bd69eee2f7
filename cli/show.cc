#include <cstdlib>

#include <absl/strings/str_cat.h>

#include "base/protobuf.h"
#include "base/spawn.h"
#include "check/approvals.h"
#include "check/results_folder.h"
#include "cli/command.h"
#include "cli/stop_signals.h"
#include "recorder/format.h"
#include "recorder/sharing.h"
#include "report/page.h"
#include "report/report.h"
#include "service/http/approval.h"
#include "service/http/guard.h"
#include "service/http/server.h"

namespace retake::cli {
namespace {

namespace fs = std::filesystem;

// The URL is printed too, so a desktop that cannot open it loses nothing.
void OpenOnDesktop(const std::string& url) {
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) return;
  Spawn({.command = {"xdg-open", url}}, "xdg-open").IgnoreError();
}

class Show : public Command {
 public:
  Usage Describe() override {
    return {"show",
            "Look at a transcript, or review and approve the results of a check",
            "retake show run.retake -o run.html",
            {{.names = "FILE", .value = &file_, .help = "A transcript, or a results folder", .required = true},
             {"-o,--output", &output_, "Write one HTML file that needs no server, and exit", "HTML"},
             {"--seen", &seen_, "The pictures that an imported agent saw (default: NAME.seen beside FILE)", "DIR"},
             {"--port", &port_, "The loopback port to serve on (default: a free one)", "PORT"},
             {"--no-open", &no_open_, "Print the address without opening a browser"},
             {"--json", &json_, "Print the address or the file as JSON"}}};
  }

  absl::StatusOr<Exit> Run() override {
    if (std::error_code error; fs::equivalent(file_, output_, error)) {
      return absl::InvalidArgumentError(
          absl::StrCat(output_.string(), " is the file being shown; name another output"));
    }
    ASSIGN_OR_RETURN(const std::string page, Render());
    if (output_.empty()) return Serve();
    RETURN_IF_ERROR(WriteFile(output_, page));
    PrintLine(json_ ? absl::StrCat("{\"path\":", JsonString(output_.string()), "}") : "Wrote " + output_.string());
    return Exit::kFine;
  }

 private:
  // The results folder that FILE is, or whose report or results.json it is.
  std::optional<fs::path> ResultsFolder() const {
    if (std::error_code error; fs::is_directory(file_, error)) return file_;
    if (file_.filename() != kReportFileName && file_.filename() != kResultsName) return std::nullopt;
    return file_.has_parent_path() ? file_.parent_path() : ".";
  }

  absl::StatusOr<std::string> Render() const {
    if (const std::optional<fs::path> folder = ResultsFolder()) {
      const fs::path path = *folder / kResultsName;
      ASSIGN_OR_RETURN(const std::string json, ReadFile(path, kMaxBlobSize));
      v1::Results results;
      RETURN_IF_ERROR(WithContext(FromJson(json, results), path.string()));
      if (output_.empty()) return RenderReport(std::move(results), *folder, /*can_approve=*/true);
      // The file may be opened anywhere, and an obstacle holds only here and now.
      v1::Approvals approvals = ReadApprovals(*folder, ResultsFingerprint(results));
      approvals.clear_obstacle();
      for (v1::RunApproval& run : *approvals.mutable_runs()) run.clear_obstacle();
      return RenderReport(std::move(results), *folder, /*can_approve=*/false, approvals, ReportPictures::kInside);
    }
    ASSIGN_OR_RETURN(const auto recording, OpenForSharing(file_));
    if (const std::string caveat = recording->Caveat(); !caveat.empty()) Warn(caveat);
    std::error_code error;
    const bool seen_is_beside = seen_.empty() && fs::is_directory(SeenFolder(file_), error);
    return RenderTranscript(*recording, seen_is_beside ? SeenFolder(file_) : seen_);
  }

  absl::StatusOr<Exit> Serve() const {
    const StopSignals signals;
    // The token keeps out the machine's other users, who cannot read the files.
    const std::string token = http::RandomToken();
    ASSIGN_OR_RETURN(const auto server, http::Server::Listen({.address = absl::StrCat(port_), .token = token}));
    // Each visit reads the files again, so a reload shows a newer check or a longer transcript.
    server->Route("GET", "/", [this](const http::Request&) -> absl::StatusOr<http::Response> {
      ASSIGN_OR_RETURN(std::string page, Render());
      return http::HtmlResponse(std::move(page));
    });
    if (const std::optional<fs::path> folder = ResultsFolder()) {
      http::AddApprovalRoute(*server, *folder);
      server->Route("GET", absl::StrCat(kServedPictures, "*"),
                    [folder](const http::Request& request) -> absl::StatusOr<http::Response> {
                      ASSIGN_OR_RETURN(std::string png, ReadReportPicture(*folder, request.rest));
                      return http::Response{"image/png", std::move(png)};
                    });
    }
    server->Start();

    const std::string url = absl::StrCat(server->url(), "/?token=", token);
    PrintLine(json_ ? absl::StrCat("{\"url\":", JsonString(url), "}")
                    : absl::StrCat("Showing ", file_.string(), " at ", url, "\nPress Ctrl-C to stop."));
    if (!no_open_ && !json_) OpenOnDesktop(url);
    signals.Wait(absl::InfiniteDuration());
    return Exit::kFine;
  }

  fs::path file_;
  fs::path output_;
  fs::path seen_;
  int port_ = 0;
  bool no_open_ = false;
  bool json_ = false;
};

const Registration<Show> kShow;

}  // namespace
}  // namespace retake::cli
