#include <iostream>

#include <absl/strings/str_format.h>

#include "base/protobuf.h"
#include "base/text.h"
#include "cli/browser_arguments.h"
#include "cli/command.h"
#include "cli/host_arguments.h"
#include "flow/reader.h"
#include "flow/runner.h"
#include "harness/actions/table.h"
#include "recorder/describe.h"
#include "recorder/format.h"
#include "retake/v1/results.pb.h"

namespace retake::cli {
namespace {

class Record : public Command {
 public:
  Usage Describe() override {
    return {
        "record", "Run a flow, and record it as a transcript", "retake record cart.yaml -o cart.retake",
        browser_.After({{.names = "FLOW", .value = &flow_, .help = "The flow", .required = true},
                        {"-o,--output", &output_, "The transcript to write", "FILE", /*required=*/true},
                        {"--base-url", &base_url_, "Run against this site instead of the flow's own", "URL"},
                        hosts_.argument(),
                        {"--var", &variables_, "Give a variable of the flow this value; may be repeated", "NAME=VALUE"},
                        {"--json", &json_, "Print the steps as JSON"}})};
  }

  absl::StatusOr<Exit> Run() override {
    ASSIGN_OR_RETURN(const GivenVariables variables, ParseVariables(variables_));
    ASSIGN_OR_RETURN(const Flow flow, ReadFlow(flow_, variables));
    RETURN_IF_ERROR(RefuseUnknownVariables(variables, flow.variables));
    for (const std::filesystem::path& input : {flow_, flow.responses}) {
      if (std::error_code ignored; !std::filesystem::equivalent(input, output_, ignored)) continue;
      return absl::InvalidArgumentError(output_.string() + ": the flow needs this file; record into another");
    }
    SessionOptions options = browser_.Options();
    ASSIGN_OR_RETURN(options.network.allowed_hosts, hosts_.Globs());
    FlowPlanner planner(options, base_url_);
    ASSIGN_OR_RETURN(FlowPlan plan, planner.Plan(flow));
    plan.session.transcript = output_;
    plan.session.network.allow_local_schemes = true;

    absl::Status first_error;
    RETURN_IF_ERROR(RunFlow(plan, [&](size_t position, const v1::Step& step, Session&) {
      if (step.has_error()) {
        first_error.Update(WithContext(absl::AbortedError(step.error().message()), plan.places[position]));
      }
      Report(step);
      return absl::OkStatus();
    }));

    result_.set_name(flow_);
    result_.set_transcript_path(output_);
    result_.set_outcome(first_error.ok() ? v1::OUTCOME_PASSED : v1::OUTCOME_ERROR);
    result_.set_error(std::string(first_error.message()));
    if (json_) {
      std::cout << ToJson(result_);
    } else {
      PrintLine(absl::StrFormat("Recorded %s in %s", CountOf(result_.steps_size(), "step"), output_.string()));
    }
    RETURN_IF_ERROR(first_error);
    return Exit::kFine;
  }

 private:
  void Report(const v1::Step& step) {
    v1::StepResult& result = *result_.add_steps();
    result.set_index(step.index());
    result.set_outcome(step.has_error() ? v1::OUTCOME_ERROR : v1::OUTCOME_PASSED);
    if (json_) {
      *result.mutable_step() = WithoutPictureData(step);
      return;
    }
    PrintLine(absl::StrFormat("%3d  %s", step.index(), retake::Describe(step.action())));
    for (const v1::Event& event : step.events()) PrintLine("       " + Shorten(retake::Describe(event), 200));
    int shown = 0;
    for (const v1::LogEntry& entry : step.logs()) {
      if (entry.level() != v1::LOG_LEVEL_ERROR || ++shown > 5) continue;
      PrintLine("       " + Shorten(retake::Describe(entry), 200));
    }
    if (step.has_error()) PrintLine("       [Error] " + step.error().message());
  }

  BrowserArguments browser_;
  HostArguments hosts_;
  std::filesystem::path flow_;
  std::filesystem::path output_;
  std::string base_url_;
  std::vector<std::string> variables_;
  bool json_ = false;
  v1::RunResult result_;
};

const Registration<Record> kRecord;

}  // namespace
}  // namespace retake::cli
