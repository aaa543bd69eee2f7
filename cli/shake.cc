#include "replay/shake/shake.h"

#include <iostream>
#include <map>
#include <thread>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "base/protobuf.h"
#include "base/text.h"
#include "check/find.h"
#include "check/results_folder.h"
#include "check/summary.h"
#include "cli/browser_arguments.h"
#include "cli/host_arguments.h"
#include "cli/interruption.h"
#include "flow/reader.h"
#include "report/report.h"

namespace retake::cli {
namespace {

constexpr size_t kMaxShakeResults = size_t{64} << 20;

// Removes the files of the findings that an earlier search left in the folder, and no others.
void RemoveFindings(const std::filesystem::path& folder) {
  v1::Results earlier;
  if (!FromJson(ReadFile(folder / kResultsName, kMaxShakeResults).value_or(""), earlier).ok()) return;
  for (const v1::RunResult& run : earlier.runs()) {
    if (!run.has_finding()) continue;
    std::vector<std::string> names = FilesOf(run);
    names.push_back(run.finding().flow_path());
    std::error_code ignored;
    for (const std::filesystem::path name : names) {
      if (!name.empty() && name == name.filename()) std::filesystem::remove(folder / name, ignored);
    }
  }
}

class ShakeCommand : public Command {
 public:
  Usage Describe() override {
    return {"shake", "Find race bugs, by running a flow again with its responses in other orders",
            "retake shake search.yaml --faults",
            browser_.After({
                {.names = "PATH", .value = &paths_, .help = "Flows, folders of flows or transcripts", .required = true},
                {"--faults", &options_.faults, "Also fail each API request in turn"},
                {"-o,--out", &out_, "The folder for the findings (default: retake-races)", "DIR"},
                {"--budget", &budget_, "Begin no schedule of a flow after this long (default: 60s)", "TIME"},
                {"--seed", &seed_, "Try equally likely schedules in another order", "N"},
                {"-j,--jobs", &jobs_, "How many trials run at once (default: one for each core, up to 8)", "N"},
                {"--base-url", &base_url_, "Run against this site instead of each flow's own", "URL"},
                hosts_.argument(),
                {"--var", &assignments_, "Give a variable of the flows this value; may be repeated", "NAME=VALUE"},
                {"--json", &json_, "Print results.json"},
            })};
  }

  absl::StatusOr<Exit> Run() override {
    if (jobs_ < 1) return absl::InvalidArgumentError("--jobs must be at least 1");
    if (!budget_.empty() &&
        (!absl::ParseDuration(budget_, &options_.budget) || options_.budget <= absl::ZeroDuration()))
      return absl::InvalidArgumentError(absl::StrCat("--budget takes a time such as 90s or 5m, not \"", budget_, "\""));
    ASSIGN_OR_RETURN(const std::vector<std::filesystem::path> subjects, Subjects());
    ASSIGN_OR_RETURN(variables_, ParseVariables(assignments_));
    is_one_of_many_ = subjects.size() > 1;
    const Interruption interruption;
    options_.session = browser_.Options();
    options_.session.network.allow_local_schemes = true;
    ASSIGN_OR_RETURN(options_.session.network.allowed_hosts, hosts_.Globs());
    options_.jobs = jobs_;
    options_.seed = seed_;
    options_.stop = interruption.token();
    ASSIGN_OR_RETURN(const Descriptor claim, TakeResultsFolder(out_));
    RemoveFindings(out_);

    FlowPlanner planner(options_.session, base_url_);
    v1::Results results;
    for (const std::filesystem::path& subject : subjects) {
      const absl::StatusOr<v1::Results> found = Shake(subject, planner);
      if (found.ok()) {
        results.set_duration_ms(results.duration_ms() + found->duration_ms());
        results.mutable_runs()->MergeFrom(found->runs());
        continue;
      }
      v1::RunResult& failed = *results.add_runs();
      failed.set_name(ValidUtf8(subject.string()));
      failed.set_outcome(v1::OUTCOME_ERROR);
      failed.set_error(ValidUtf8(found.status().message()));
      if (options_.stop.stop_requested()) break;
    }
    for (v1::RunResult& run : *results.mutable_runs()) {
      if (run.has_finding())
        run.set_replay_command(ValidUtf8("retake replay " + ShellWord((out_ / run.transcript_path()).string())));
    }
    RETURN_IF_ERROR(WriteResults(results, out_));
    Report(results);
    const v1::Outcome worst = WorstOutcome(results);
    return worst == v1::OUTCOME_ERROR ? Exit::kFailed : (Failed(worst) ? Exit::kDifferent : Exit::kFine);
  }

 private:
  static bool IsTranscript(const std::filesystem::path& path) { return path.extension() == ".retake"; }

  absl::StatusOr<std::vector<std::filesystem::path>> Subjects() const {
    std::vector<std::filesystem::path> transcripts;
    std::vector<std::filesystem::path> flows;
    for (const std::filesystem::path& path : paths_) (IsTranscript(path) ? transcripts : flows).push_back(path);
    if (!flows.empty()) {
      ASSIGN_OR_RETURN(flows, FindFlows(flows));
    }
    flows.insert(flows.end(), transcripts.begin(), transcripts.end());
    // The findings that are there are about to be removed.
    const auto is_finding = [&](const std::filesystem::path& path) {
      std::error_code absent;
      return equivalent(absolute(path).parent_path(), out_, absent) &&
             path.stem().extension().string().starts_with(".race-");
    };
    std::erase_if(flows, is_finding);
    if (flows.empty()) return absl::InvalidArgumentError("to shake a finding again, name another folder with --out");
    return flows;
  }

  absl::StatusOr<v1::Results> Shake(const std::filesystem::path& subject, FlowPlanner& planner) {
    const int count = ++stems_[subject.stem()];
    options_.stem = out_ / absl::StrCat(subject.stem().string(), count > 1 ? absl::StrCat(".", count) : "");
    options_.on_progress = [&, shown = absl::Now()](const v1::Coverage& coverage) mutable {
      if (json_ || absl::Now() < shown + absl::Seconds(2)) return;
      shown = absl::Now();
      std::cerr << Printable(absl::StrCat(subject.string(), ": ", coverage.tried() + coverage.alike(), " of ",
                                          CountOf(coverage.schedules(), "schedule"), "\n"));
    };
    if (IsTranscript(subject)) {
      ASSIGN_OR_RETURN(const auto recording, Recording::Open(subject));
      return ShakeRecording(recording, options_);
    }
    ASSIGN_OR_RETURN(const Flow flow, ReadFlow(subject, variables_));
    // A folder may also have flows that are left out, and stories, which have no steps.
    if (is_one_of_many_ && (flow.stories || !flow.skip_reason.empty())) return v1::Results();
    if (flow.stories) return absl::InvalidArgumentError(subject.string() + ": stories have no steps to shake");
    if (!is_one_of_many_) RETURN_IF_ERROR(RefuseUnknownVariables(variables_, flow.variables));
    return ShakeFlow(flow, planner, options_);
  }

  void Report(const v1::Results& results) const {
    size_t findings = 0;
    for (const v1::RunResult& run : results.runs()) {
      findings += run.has_finding() ? 1 : 0;
      if (!run.error().empty()) std::cerr << "retake: " + Printable(run.error()) + "\n";
      if (json_) continue;
      if (run.has_coverage())
        PrintLine(absl::StrCat(run.name(), ": passed. Then ", retake::Describe(run.coverage()), "."));
      if (!run.has_finding()) continue;
      PrintLine(absl::StrCat("\n", run.finding().sentence(), "\n  replay: ", run.replay_command(),
                             "\n  flow:   ", (out_ / run.finding().flow_path()).string()));
    }
    if (json_) return void(std::cout << ToJson(results));
    PrintLine(absl::StrFormat("\n%s in %.1f s. Report: %s", findings == 0 ? "No finding" : CountOf(findings, "finding"),
                              results.duration_ms() / 1000, (out_ / kReportFileName).string()));
  }

  BrowserArguments browser_;
  HostArguments hosts_;
  ShakeOptions options_;
  std::vector<std::filesystem::path> paths_;
  std::filesystem::path out_ = "retake-races";
  std::vector<std::string> assignments_;
  GivenVariables variables_;
  std::string budget_;
  std::string base_url_;
  std::map<std::filesystem::path, int> stems_;
  int seed_ = 0;
  int jobs_ = static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
  bool is_one_of_many_ = false;
  bool json_ = false;
};

const Registration<ShakeCommand> kShake;

}  // namespace
}  // namespace retake::cli
