#include <unistd.h>

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <absl/time/clock.h>

#include "base/json.h"
#include "cli/service_arguments.h"
#include "cli/stop_signals.h"
#include "harness/chromium/find.h"
#include "service/service.h"

namespace retake::cli {
namespace {

class Serve : public Command {
 public:
  Usage Describe() override {
    return {"serve", "Run browser sessions for gRPC clients, and record each",
            "retake serve --listen 127.0.0.1:50051 --http 127.0.0.1:8080 --dir transcripts",
            arguments_.After(
                {{"--listen", &options_.grpc.address, "HOST:PORT or unix:PATH (default: 127.0.0.1:50051)", "ADDR"},
                 {"--http", &options_.http_address, "Also serve the live pages, /metrics and /healthz here", "ADDR"},
                 {"--dir", &folder_, "Where sessions are recorded (default: retake-transcripts)", "DIR"},
                 {"--max-sessions", &max_sessions_, "The most sessions at once (default: 16)", "N"},
                 {"--drain", &drain_seconds_, "When stopped, let open sessions go on for this long (default: 0)",
                  "SECONDS"},
                 {.names = "--token",
                  .value = &options_.grpc.token,
                  .help = "What every client must bring. Prefer the variable: other users can see arguments",
                  .placeholder = "TOKEN",
                  .variable = "RETAKE_TOKEN"},
                 {"--tls-cert", &options_.grpc.certificate, "Speak TLS, with this PEM certificate chain", "FILE"},
                 {"--tls-key", &options_.grpc.private_key, "The certificate's PEM private key", "FILE"},
                 {"--insecure", &options_.grpc.insecure, "Let other machines in without TLS and a token"},
                 {"--until-stdin-closes", &until_stdin_closes_, "Stop when the program that started the service does"},
                 {"--json", &json_, "Print the addresses as one line of JSON"}})};
  }

  absl::StatusOr<Exit> Run() override {
    const StopSignals signals;
    RETURN_IF_ERROR(CompleteOptions());
    ASSIGN_OR_RETURN(const auto service, Service::Start(options_));
    Announce(*service);

    while (signals.Wait(absl::InfiniteDuration(), until_stdin_closes_ ? STDIN_FILENO : -1) !=
           StopSignals::Event::kStop) {
      std::array<char, 256> ignored;
      if (read(STDIN_FILENO, ignored.data(), ignored.size()) <= 0) break;
    }
    service->Drain();
    const absl::Time deadline = absl::Now() + absl::Seconds(drain_seconds_);
    while (service->busy() && absl::Now() < deadline) {
      if (signals.Wait(absl::Milliseconds(20)) == StopSignals::Event::kStop) break;
    }
    return Exit::kFine;
  }

 private:
  absl::Status CompleteOptions() {
    if (max_sessions_ < 1) return absl::InvalidArgumentError("--max-sessions must be at least 1");
    if (!(drain_seconds_ >= 0)) return absl::InvalidArgumentError("--drain must be 0 or more seconds");
    if (options_.grpc.certificate.empty() != options_.grpc.private_key.empty()) {
      return absl::InvalidArgumentError("--tls-cert and --tls-key go together");
    }
    // A token that was read from a file often ends in a newline.
    std::string& token = options_.grpc.token;
    const bool given = !token.empty();
    absl::StripAsciiWhitespace(&token);
    if (given && (token.empty() || !std::ranges::all_of(token, absl::ascii_isgraph))) {
      return absl::InvalidArgumentError("the token must be printable ASCII, with no spaces");
    }
    ASSIGN_OR_RETURN(options_.sessions, arguments_.Options(folder_));
    options_.sessions.max_sessions = max_sessions_;
    const BrowserOptions& browser = options_.sessions.session.browser;
    return browser.cdp_url.empty() ? ChooseBrowser(browser.executable).status() : absl::OkStatus();
  }

  void Announce(const Service& service) const {
    if (json_) {
      JsonObject addresses = {{"grpc", service.grpc_address()}, {"dir", std::filesystem::absolute(folder_).string()}};
      if (!service.http_url().empty()) addresses["http"] = service.http_url();
      return PrintLine(SerializeJson(addresses));
    }
    PrintLine("gRPC listening on " + service.grpc_address());
    if (!service.http_url().empty()) PrintLine("HTTP listening on " + service.http_url());
    PrintLine("Recording sessions in " + folder_.string());
  }

  ServiceArguments arguments_;
  ServiceOptions options_{.grpc = {.address = "127.0.0.1:50051"}};
  std::filesystem::path folder_ = "retake-transcripts";
  int max_sessions_ = RegistryOptions().max_sessions;
  double drain_seconds_ = 0;
  bool until_stdin_closes_ = false;
  bool json_ = false;
};

const Registration<Serve> kServe;

}  // namespace
}  // namespace retake::cli
