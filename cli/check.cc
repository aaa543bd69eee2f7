#include "check/check.h"

#include <sched.h>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "check/results_folder.h"
#include "check/shard.h"
#include "check/summary.h"
#include "cli/browser_arguments.h"
#include "cli/check_report.h"
#include "cli/check_watch.h"
#include "cli/host_arguments.h"
#include "cli/interruption.h"
#include "flow/reader.h"

namespace retake::cli {
namespace {

// Those that this process may use, which under a scheduler are fewer than the machine has.
int UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void PrintProgress(const v1::RunResult& run, size_t done, size_t total) {
  const int width = static_cast<int>(absl::StrCat(total).size());
  PrintLine(absl::StrFormat("[%*d/%d] %-9s %s (%.1f s)", width, done, total, OutcomeWord(run), run.name(),
                            run.duration_ms() / 1000));
  if (!run.skip_reason().empty()) PrintLine("  " + run.skip_reason());
  if (!run.flow().always_runs().empty()) PrintLine("  It is never skipped, since " + run.flow().always_runs());
}

class CheckFlows : public Command {
 public:
  Usage Describe() override {
    return {
        "check", "Run flows, and compare each step with its golden", "retake check golden --out retake-results",
        browser_.After({
            {.names = "PATH", .value = &options_.paths, .help = "Flows, or folders of flows", .required = true},
            {"-o,--out", &options_.out, "The folder for the results (default: retake-results)", "DIR"},
            {"--base-url", &options_.base_url, "Run against this site instead of each flow's own", "URL"},
            {"--grep", &options_.filter.texts, "Only the flows and stories with this in their name", "TEXT"},
            {"--tag", &options_.filter.tags, "Only those with this tag; may be repeated", "TAG"},
            {"--exclude-tag", &options_.filter.excluded_tags, "Not those with this tag; may be repeated", "TAG"},
            {"--failed", &options_.filter.failed, "Only those that did not pass in the last check"},
            {"--var", &variables_, "Give a variable of the flows this value; may be repeated", "NAME=VALUE"},
            {"-j,--jobs", &options_.jobs, "How many flows run at once (default: one for each core)", "N"},
            {"--repeat", &options_.repeat, "Run each flow N times, and fail one whose runs differ", "N"},
            {"--shard", &shard_, "Run part I of N; auto takes I from Slurm or Kubernetes", "I/N"},
            {"--exact", &options_.exact, "Count every pixel even where noise is allowed, as on the real clock"},
            {"--live", &options_.live, "Use the real servers instead of the goldens' tapes, and record those again"},
            {"--changed", &options_.changed, "Skip each flow for which nothing has changed since it passed"},
            {"--watch", &watch_, "Check what has changed, and again whenever a file is saved"},
            hosts_.argument(),
            {"--json", &json_, "Print results.json"},
        })};
  }

  absl::StatusOr<Exit> Run() override {
    if (options_.jobs < 1) return absl::InvalidArgumentError("--jobs must be at least 1");
    if (options_.repeat < 1) return absl::InvalidArgumentError("--repeat must be at least 1");
    if (options_.filter.failed && !shard_.empty()) return absl::InvalidArgumentError("--failed cannot go with --shard");
    ASSIGN_OR_RETURN(options_.variables, ParseVariables(variables_));
    if (!shard_.empty()) {
      ASSIGN_OR_RETURN(options_.shard, ParseShard(shard_));
    }
    const bool in_subfolder = options_.out.empty() && options_.shard;
    if (options_.out.empty()) options_.out = kDefaultResultsFolder;
    if (in_subfolder) options_.out /= absl::StrCat("shard-", options_.shard->index());
    options_.session = browser_.Options();
    options_.session.network.allow_local_schemes = true;
    ASSIGN_OR_RETURN(options_.session.network.allowed_hosts, hosts_.Globs());
    if (!json_) options_.on_run = PrintProgress;
    const Interruption interruption;
    options_.stop = interruption.token();
    if (watch_) return CheckOnEachSave(options_, json_);
    ASSIGN_OR_RETURN(const v1::Results results, Check(options_));
    if (options_.filter.failed && results.runs().empty() && !json_) {
      PrintLine("Nothing failed in the last check");
      return Exit::kFine;
    }
    // An earlier check must not be approved in place of this one.
    if (in_subfolder) RemoveResults(kDefaultResultsFolder);
    return ReportCheck(results, options_.out, json_);
  }

 private:
  BrowserArguments browser_;
  HostArguments hosts_;
  CheckOptions options_{.jobs = UsableCores()};
  std::vector<std::string> variables_;
  std::string shard_;
  bool watch_ = false;
  bool json_ = false;
};

const Registration<CheckFlows> kCheck;

}  // namespace
}  // namespace retake::cli
