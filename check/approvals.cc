#include "check/approvals.h"

#include "check/folder_lock.h"
#include "check/golden_state.h"
#include "check/match.h"
#include "check/results_folder.h"
#include "check/summary.h"
#include "check/transaction.h"
#include "report/report.h"

namespace retake {
namespace {

absl::Status FillApproval(const v1::RunResult& result, const std::filesystem::path& results_folder,
                          const std::filesystem::path& flow, v1::RunApproval& approval) {
  ASSIGN_OR_RETURN(const SuiteRun run, UnchangedRun(result, flow));
  ASSIGN_OR_RETURN(const GoldenState now, ReadGoldenState(run));
  for (const v1::StepResult& step : result.steps()) {
    if (Failed(step.outcome()) && HoldsStep(now, result, step)) approval.add_steps(step.index());
  }
  RETURN_IF_ERROR(RefuseNewerGoldens(result, results_folder, now));
  approval.set_whole(HoldsRun(now, result, results_folder));
  return absl::OkStatus();
}

v1::Approvals ApprovalsOf(const v1::Results& results, const std::filesystem::path& results_folder,
                          const std::map<std::string, std::filesystem::path>& flows) {
  v1::Approvals approvals;
  for (const v1::RunResult& result : results.runs()) {
    if (!Failed(result.outcome())) continue;
    v1::RunApproval& approval = *approvals.add_runs();
    approval.set_name(result.name());
    const auto flow = flows.find(result.flow().path());
    if (flow == flows.end() || !ObstacleToApproval(result).empty()) continue;
    approval.set_obstacle(std::string(FillApproval(result, results_folder, flow->second, approval).message()));
  }
  return approvals;
}

}  // namespace

absl::Status RefuseOlderReport(const v1::Results& results, const std::string& fingerprint) {
  if (ResultsFingerprint(results) == fingerprint) return absl::OkStatus();
  return absl::FailedPreconditionError("this report is older than the results; reload it to see the last check");
}

v1::Approvals ReadApprovals(const std::filesystem::path& results_folder, const std::string& fingerprint) {
  absl::StatusOr<v1::Approvals> approvals = [&]() -> absl::StatusOr<v1::Approvals> {
    ASSIGN_OR_RETURN(const v1::Results results, ReadResults(results_folder));
    RETURN_IF_ERROR(RefuseOlderReport(results, fingerprint));
    ASSIGN_OR_RETURN(const auto flows, MatchFlows(results, results_folder, {}));
    return ApprovalsOf(results, results_folder, flows);
  }();
  if (approvals.ok()) return *std::move(approvals);
  v1::Approvals none;
  none.set_obstacle(std::string(approvals.status().message()));
  return none;
}

absl::Status MarkApprovalsInReport(const std::filesystem::path& results_folder,
                                   std::map<std::string, std::filesystem::path> flows, const std::stop_token& stop) {
  // Of two approvals, the one that writes last has then seen the work of both.
  ASSIGN_OR_RETURN(const Descriptor lock, LockPath(results_folder / kResultsName, stop));
  RETURN_IF_ERROR(Transaction::Recover(results_folder));
  ASSIGN_OR_RETURN(const v1::Results results, ReadResults(results_folder));
  if (auto others = MatchFlows(results, results_folder, {}); others.ok()) flows.merge(*others);
  v1::Approvals approvals = ApprovalsOf(results, results_folder, flows);
  // The file may be opened anywhere, and an obstacle holds only here and now.
  for (v1::RunApproval& run : *approvals.mutable_runs()) run.clear_obstacle();
  Transaction transaction;
  RETURN_IF_ERROR(transaction.Write(results_folder / kReportFileName,
                                    RenderReport(results, results_folder, /*can_approve=*/false, approvals)));
  return transaction.Commit();
}

}  // namespace retake
