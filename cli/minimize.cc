#include "replay/minimize.h"

#include <algorithm>
#include <iostream>
#include <thread>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/browser_arguments.h"
#include "cli/interruption.h"
#include "cli/secret_arguments.h"
#include "flow/resolve.h"
#include "flow/writer.h"
#include "harness/actions/table.h"
#include "harness/network/folder.h"
#include "recorder/describe.h"

namespace retake::cli {
namespace {

class MinimizeCommand : public Command {
 public:
  Usage Describe() override {
    return {"minimize", "Find the fewest steps of a transcript that still fail the same way",
            "retake minimize run.retake --error -o cause.yaml",
            browser_.After(
                {{.names = "FILE", .value = &file_, .help = "The transcript", .required = true},
                 {"-o,--output", &output_, "The flow to write. Its tape goes beside it", "FLOW", /*required=*/true},
                 {"--log", &log_, "The failure is a log line that contains this", "TEXT"},
                 {"--error", &error_, "The failure is the run's first page error"},
                 {"--live", &live_, "Use the real servers, not the tape"},
                 secrets_.argument(),
                 {"--serve", &serve_, "With --live, the folder that the run was served from", "DIR"},
                 {"--fallback", &fallback_, "With --serve, the page that answers a path with no file", "PAGE"},
                 {"-j,--jobs", &jobs_, "How many trials run at once. Default: one a core, or 1 with --live", "N"},
                 {"--json", &json_, "Report as JSON"}})};
  }

  absl::StatusOr<Exit> Run() override {
    if (log_.empty() != error_) return absl::InvalidArgumentError("name the failure with either --log TEXT or --error");
    if (jobs_.value_or(1) < 1) return absl::InvalidArgumentError("--jobs must be at least 1");
    if (!serve_.empty() && !live_) return absl::InvalidArgumentError("--serve needs --live");
    const std::filesystem::path tape = std::filesystem::path(output_).replace_extension(".tape.retake");
    if (std::error_code absent; equivalent(file_, output_, absent) || equivalent(file_, tape, absent)) {
      return absl::InvalidArgumentError(
          absl::StrCat("the result would replace ", file_.string(), ": choose another name"));
    }
    ASSIGN_OR_RETURN(const auto recording, Recording::Open(file_));
    if (const std::string caveat = recording->Caveat(); !caveat.empty()) Warn(caveat);

    // Live trials share the servers' state, so they run one at a time unless asked.
    const size_t usual_jobs = live_ ? 1 : std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
    MinimizeOptions options{
        .log = log_, .session = browser_.Options(), .live = live_, .jobs = jobs_ ? *jobs_ : usual_jobs, .tape = tape};
    RETURN_IF_ERROR(CheckFallbackOption(serve_, fallback_));
    options.session.network.served_folder = serve_;
    options.session.network.fallback_page = fallback_;
    ASSIGN_OR_RETURN(options.session.given_secrets, secrets_.Values());
    options.on_progress = [](size_t steps, size_t trials) {
      std::cerr << (trials == 0 ? absl::StrCat("Repeating ", CountOf(steps, "step"))
                                : absl::StrCat("Down to ", CountOf(steps, "step"), " after ", CountOf(trials, "trial")))
                << "\n";
    };
    const Interruption interruption;
    options.stop = interruption.token();
    ASSIGN_OR_RETURN(const Minimized result, Minimize(recording, options));
    RETURN_IF_ERROR(WriteFlow(result.flow, output_));
    json_ ? PrintJson(result) : PrintText(result);
    if (result.interrupted) return absl::CancelledError("interrupted; the shortest run so far was written");
    return Exit::kFine;
  }

 private:
  void PrintText(const Minimized& result) const {
    PrintLine(absl::StrCat("It takes ", CountOf(result.steps.size(), "step"), " to get: ", result.failure));
    for (size_t i = 0; i < result.steps.size(); ++i) {
      const FlowStep& step = result.flow.steps[i];
      const v1::Action action = ResolveAction(result.flow, step, "", step.secret_variable);
      PrintLine(absl::StrFormat("%5d  %s", result.steps[i], retake::Describe(action)));
    }
    PrintLine(absl::StrCat("Wrote ", output_.string(), " and its tape, ", result.flow.responses.string()));
    if (result.inconclusive == 0) return;
    PrintLine(absl::StrCat(result.inconclusive, " of ", CountOf(result.trials, "trial"),
                           " missed the tape and so proved nothing. With --live, fewer steps may do."));
  }

  void PrintJson(const Minimized& result) const {
    PrintLine(SerializeJson(JsonObject{{"failure", result.failure},
                                       {"flow", output_.string()},
                                       {"tape", result.flow.responses.string()},
                                       {"steps", JsonArray(result.steps.begin(), result.steps.end())},
                                       {"trials", result.trials},
                                       {"inconclusive", result.inconclusive},
                                       {"interrupted", result.interrupted}}));
  }

  BrowserArguments browser_;
  SecretArguments secrets_;
  std::filesystem::path file_;
  std::filesystem::path output_;
  std::filesystem::path serve_;
  std::filesystem::path fallback_;
  std::string log_;
  std::optional<int> jobs_;
  bool error_ = false;
  bool live_ = false;
  bool json_ = false;
};

const Registration<MinimizeCommand> kMinimize;

}  // namespace
}  // namespace retake::cli
