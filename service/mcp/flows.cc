#include <algorithm>
#include <filesystem>
#include <iterator>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/files.h"
#include "check/approve.h"
#include "check/check.h"
#include "check/summary.h"
#include "flow/secret_variables.h"
#include "flow/writer.h"
#include "recorder/sharing.h"
#include "replay/recorded_flow.h"
#include "service/mcp/operations.h"
#include "service/sessions/replays.h"

namespace retake::mcp {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxFlowName = 100;
constexpr size_t kMaxSavedFlow = size_t{16} << 20;

absl::StatusOr<fs::path> FlowPath(const OperationCall& call) {
  const std::string name = call.arguments["flow"].text();
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  if (name.size() > kMaxFlowName || !std::ranges::all_of(name, is_plain))
    return absl::InvalidArgumentError("a flow's name has only letters, digits, - and _");
  if (name == "retake") return absl::InvalidArgumentError("retake.yaml holds defaults: choose another name");
  return call.options.flow_folder / (name + ".yaml");
}

}  // namespace

absl::StatusOr<JsonObject> SaveFlow(const OperationCall& call) {
  ASSIGN_OR_RETURN(const fs::path path, FlowPath(call));
  if (std::error_code absent; exists(symlink_status(path, absent)) &&
                              !absl::StartsWith(ReadFile(path, kMaxSavedFlow).value_or(""), "# Exported from ")) {
    return absl::AlreadyExistsError(path.string() + " was not made from a recording, and is not replaced");
  }
  ASSIGN_OR_RETURN(const std::string name, call.RecordingName());
  ASSIGN_OR_RETURN(const fs::path transcript, call.registry.folder().Find(name));
  ASSIGN_OR_RETURN(const auto recording, OpenForSharing(transcript));
  ASSIGN_OR_RETURN(ExportedFlow exported, ExportFlow(*recording, /*serve=*/"", /*without_failed_steps=*/true));

  // A check then finds each secret in the variable from which this server has it.
  RETURN_IF_ERROR(call.Secrets().status());
  uint32_t number = 0;
  for (const Json& secret : call.arguments["secret_names"].items()) {
    const std::string variable = SecretVariable(++number);
    for (FlowStep& step : exported.flow.steps) {
      if (step.secret_variable == variable) step.secret_variable = secret.text();
    }
    std::erase_if(exported.warnings, [&](auto& warning) { return absl::StrContains(warning, variable + " "); });
  }
  RETURN_IF_ERROR(WriteFlow(exported.flow, path));
  ASSIGN_OR_RETURN(const std::string yaml, ReadFile(path, kMaxSavedFlow));
  return TextAnswer(absl::StrCat("Wrote ", path.string(),
                                 ". Once the site is right, check it with approve to give it goldens.\n", yaml),
                    exported.warnings);
}

absl::StatusOr<JsonObject> CheckFlow(const OperationCall& call) {
  ASSIGN_OR_RETURN(const fs::path path, FlowPath(call));
  ASSIGN_OR_RETURN(const Registry::Reservation reservation, call.registry.Reserve());
  CheckOptions options;
  options.paths = {path};
  options.out = call.registry.folder().path() / "results" / path.stem();
  options.session = reservation.options;
  options.session.transcript.clear();
  options.session.on_step_start = nullptr;
  ASSIGN_OR_RETURN(const v1::Results results, UntilCallerGoes(call.gone, [&](const std::stop_token& stop) {
                     options.stop = stop;
                     return Check(options);
                   }));

  const v1::Outcome worst = WorstOutcome(results);
  const bool approves = call.arguments["approve"].boolean() && Failed(worst) && worst != v1::OUTCOME_ERROR;
  std::vector<std::string> lines;
  for (v1::RunResult run : results.runs()) {
    if (!Failed(run.outcome())) continue;
    run.clear_approve_command();
    run.clear_replay_command();
    std::ranges::move(DescribeFailure(run), std::back_inserter(lines));
  }
  lines.push_back(Tally(results));
  if (approves) {
    ASSIGN_OR_RETURN(const Approved approved, Approve(options.out, {.paths = {path}}));
    lines.push_back(SummarizeApproval(approved.changes));
  }
  JsonObject answer = TextAnswer(absl::StrJoin(lines, "\n"));
  answer["isError"] = Failed(worst) && !approves;
  return answer;
}

}  // namespace retake::mcp
