#include <algorithm>
#include <iostream>

#include <absl/strings/str_cat.h>

#include "base/files.h"
#include "base/protobuf.h"
#include "cli/browser_arguments.h"
#include "cli/interruption.h"
#include "flow/reader.h"
#include "service/bench/folder_server.h"
#include "service/bench/measure.h"
#include "service/bench/presentation.h"
#include "service/bench/statistics.h"

namespace retake::cli {
namespace {

constexpr size_t kMaxBaselineBytes = size_t{256} << 20;
constexpr int kMaxRounds = 100'000;
constexpr int kMaxConcurrency = 256;

class Bench : public Command {
 public:
  Usage Describe() override {
    return {"bench", "Repeat a flow, and measure how long each action takes",
            "retake bench cart.yaml --rounds 50 --baseline main/bench.json",
            browser_.After({
                {.names = "FLOW", .value = &flow_, .help = "The flow", .required = true},
                {"-o,--out", &out_, "The folder for bench.json and bench.html (default: retake-results)", "DIR"},
                {"-n,--rounds", &workload_.rounds, "How often the flow is measured (default: 20)", "N"},
                {"--warmup", &workload_.warmup, "Unmeasured rounds first, for each caller (default: 2)", "N"},
                {"-c,--concurrency", &workload_.concurrency, "How many sessions run at once (default: 1)", "N"},
                {"--service", &service_.target, "Measure this running service: HOST:PORT or unix:PATH", "ADDR"},
                {.names = "--token",
                 .value = &service_.token,
                 .help = "The service's token",
                 .placeholder = "TOKEN",
                 .variable = "RETAKE_TOKEN"},
                {"--tls-ca", &service_.authority, "Speak TLS to the service, and trust this PEM certificate", "FILE"},
                {"--base-url", &base_url_, "Run against this site instead of the flow's own", "URL"},
                {"--baseline", &baseline_, "An earlier bench.json. Exit with 1 if an action is now slower", "FILE"},
                {"--tolerance", &tolerance_percent_, "The slowdown to allow on top of noise (default: 20)", "PERCENT"},
                {"--json", &json_, "Print bench.json"},
            })};
  }

  absl::StatusOr<Exit> Run() override {
    RETURN_IF_ERROR(CheckArguments());
    ASSIGN_OR_RETURN(const std::optional<v1::Benchmark> baseline, ReadBaseline());
    ASSIGN_OR_RETURN(v1::Benchmark benchmark, MeasureFlow());
    const absl::Status compared =
        baseline ? CompareWithBaseline(*baseline, tolerance_percent_ / 100, benchmark) : absl::OkStatus();
    const bool slower =
        std::ranges::any_of(benchmark.actions(), [](const auto& action) { return action.baseline().slower(); });

    RETURN_IF_ERROR(WriteFile(out_ / "bench.json", ToJson(benchmark)));
    RETURN_IF_ERROR(WriteFile(out_ / "bench.html", BenchmarkPage(benchmark)));
    if (json_) {
      std::cout << ToJson(benchmark);
    } else {
      PrintLine(BenchmarkTable(benchmark));
      if (baseline && compared.ok()) PrintLine(slower ? "Slower than the baseline" : "No slower than the baseline");
      PrintLine("Plots: " + (out_ / "bench.html").string());
    }
    RETURN_IF_ERROR(WithContext(compared, "cannot compare with " + baseline_.string()));
    return slower ? Exit::kDifferent : Exit::kFine;
  }

 private:
  absl::Status CheckArguments() const {
    const auto within = [](const char* flag, int value, int least, int most) {
      if (value >= least && value <= most) return absl::OkStatus();
      return absl::InvalidArgumentError(absl::StrCat(flag, " must be from ", least, " to ", most));
    };
    RETURN_IF_ERROR(baseline_.empty()
                        ? within("--rounds", workload_.rounds, 1, kMaxRounds)
                        : within("with --baseline, --rounds", workload_.rounds, kFewestComparableRounds, kMaxRounds));
    RETURN_IF_ERROR(within("--warmup", workload_.warmup, 0, kMaxRounds));
    RETURN_IF_ERROR(within("--concurrency", workload_.concurrency, 1, std::min(kMaxConcurrency, workload_.rounds)));
    return tolerance_percent_ >= 0 ? absl::OkStatus() : absl::InvalidArgumentError("--tolerance must be 0 or more");
  }

  absl::StatusOr<std::optional<v1::Benchmark>> ReadBaseline() const {
    if (baseline_.empty()) return std::nullopt;
    if (std::error_code absent; equivalent(baseline_, out_ / "bench.json", absent)) {
      return absl::InvalidArgumentError("the result would replace its baseline: give --out another folder");
    }
    ASSIGN_OR_RETURN(const std::string json, ReadFile(baseline_, kMaxBaselineBytes));
    if (v1::Benchmark baseline; FromJson(json, baseline).ok() && baseline.actions_size() > 0) return baseline;
    return absl::InvalidArgumentError(baseline_.string() + " is not a bench.json from retake bench");
  }

  absl::StatusOr<v1::Benchmark> MeasureFlow() {
    const Interruption interruption;
    ASSIGN_OR_RETURN(const Flow flow, ReadFlow(flow_));
    const bool remote = !service_.target.empty();
    if (remote && !flow.responses.empty()) {
      return absl::InvalidArgumentError(flow_.string() + " takes its responses from a tape, which a service lacks");
    }
    std::unique_ptr<http::Server> site;
    if (remote && base_url_.empty() && !flow.serve.empty()) {
      ASSIGN_OR_RETURN(site, ServeFolder(flow));
    }
    FlowPlanner planner(browser_.Options(), site ? site->url() : base_url_);
    ASSIGN_OR_RETURN(FlowPlan plan, planner.Plan(flow));
    plan.session.network.allow_local_schemes = true;
    plan.stop = interruption.token();
    ASSIGN_OR_RETURN(const std::unique_ptr<Player> player, remote ? MakeRemotePlayer(service_) : MakeLocalPlayer());
    ASSIGN_OR_RETURN(v1::Benchmark benchmark, Measure(plan, *player, workload_));
    benchmark.set_flow(flow_);
    benchmark.set_service(service_.target);
    return benchmark;
  }

  BrowserArguments browser_;
  std::filesystem::path flow_;
  std::filesystem::path out_ = "retake-results";
  std::filesystem::path baseline_;
  Workload workload_;
  ServiceAddress service_;
  std::string base_url_;
  double tolerance_percent_ = 20;
  bool json_ = false;
};

const Registration<Bench> kBench;

}  // namespace
}  // namespace retake::cli
