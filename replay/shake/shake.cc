#include "replay/shake/shake.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/time/clock.h>

#include "base/files.h"
#include "base/text.h"
#include "replay/recorded_flow.h"
#include "replay/shake/evidence.h"

namespace retake {
namespace {

using shake::Verdict;

// Tries the schedules in their order, on several threads.
class Search {
 public:
  Search(shake::Judge& judge, std::vector<shake::Schedule> schedules, const ShakeOptions& options, absl::Time end)
      : judge_(judge), schedules_(std::move(schedules)), options_(options), end_(end) {
    coverage_.set_schedules(schedules_.size());
  }

  void Work(shake::Rig& rig) {
    while (const std::optional<size_t> next = Take()) Note(*next, judge_.Try(rig, schedules_[*next]));
  }

  // One for each bug: that of its first schedule.
  absl::StatusOr<std::vector<Verdict>> Bugs() {
    const std::lock_guard lock(mutex_);
    RETURN_IF_ERROR(failure_);
    std::vector<Verdict> bugs;
    std::set<std::string> known;
    for (const auto& [place, bug] : bugs_) {
      const bool is_new_symptom = known.insert(bug.symptom.key).second;
      if (known.insert(bug.schedule.family()).second && is_new_symptom) bugs.push_back(bug);
    }
    return bugs;
  }

  v1::Coverage coverage() {
    const std::lock_guard lock(mutex_);
    return coverage_;
  }

 private:
  std::optional<size_t> Take() {
    const std::lock_guard lock(mutex_);
    for (; next_ < schedules_.size() && failure_.ok(); ++next_) {
      const std::string family = schedules_[next_].family();
      const auto is_alike = [&](const auto& bug) { return bug.second.schedule.family() == family; };
      if (std::ranges::none_of(bugs_, is_alike)) return absl::Now() < end_ ? std::optional(next_++) : std::nullopt;
      coverage_.set_alike(coverage_.alike() + 1);
    }
    return std::nullopt;
  }

  void Note(size_t place, absl::StatusOr<Verdict> verdict) {
    const std::lock_guard lock(mutex_);
    if (!verdict.ok()) return failure_.Update(verdict.status());
    coverage_.set_tried(coverage_.tried() + 1);
    if (verdict->kind == Verdict::kImpossible) coverage_.set_impossible(coverage_.impossible() + 1);
    if (verdict->kind == Verdict::kInconclusive) coverage_.set_inconclusive(coverage_.inconclusive() + 1);
    if (verdict->kind == Verdict::kBug) bugs_[place] = *std::move(verdict);
    if (options_.on_progress) options_.on_progress(coverage_);
  }

  shake::Judge& judge_;
  const std::vector<shake::Schedule> schedules_;
  const ShakeOptions& options_;
  const absl::Time end_;
  std::mutex mutex_;
  size_t next_ ABSL_GUARDED_BY(mutex_) = 0;
  v1::Coverage coverage_ ABSL_GUARDED_BY(mutex_);
  std::map<size_t, Verdict> bugs_ ABSL_GUARDED_BY(mutex_);
  absl::Status failure_ ABSL_GUARDED_BY(mutex_);
};

// Calls `work` with each rig and its number, all at once.
void OnEachRig(std::vector<std::unique_ptr<shake::Rig>>& rigs, const std::function<void(shake::Rig&, size_t)>& work) {
  std::vector<std::jthread> threads;
  threads.reserve(rigs.size());
  for (size_t number = 0; number < rigs.size(); ++number) threads.emplace_back(work, std::ref(*rigs[number]), number);
}

absl::Status CheckRepeats(const Recording& recording, const shake::Script& script, const shake::Trial& ordered) {
  for (const shake::Seen& seen : ordered) {
    if (!seen.step.has_error() || recording.steps()[seen.move.position].has_error()) continue;
    return absl::FailedPreconditionError(absl::StrCat("the run does not repeat from its tape: step ",
                                                      seen.move.position + 1, " fails: ", seen.step.error().message()));
  }
  return ordered.size() == script.size() ? absl::OkStatus()
                                         : absl::UnavailableError("the run in order lost its browser");
}

// `flow` has a step for each of the recording's. The budget counts from `start`.
absl::StatusOr<v1::Results> Shake(const std::shared_ptr<const Recording>& recording, const Flow& flow,
                                  const std::string& name, const ShakeOptions& options, absl::Time start) {
  if (recording->header().settings().clock() != v1::CLOCK_VIRTUAL) {
    return absl::FailedPreconditionError(
        "only a run on the virtual clock can be shaken, and this one used the real clock");
  }
  ASSIGN_OR_RETURN(const shake::Script script, shake::ScriptOf(*recording));
  std::vector<std::unique_ptr<shake::Rig>> rigs(std::max<size_t>(1, options.jobs));
  for (auto& rig : rigs) rig = std::make_unique<shake::Rig>(recording, options.session, options.stop);
  ASSIGN_OR_RETURN(const shake::Trial ordered, rigs.front()->Run(script));
  RETURN_IF_ERROR(CheckRepeats(*recording, script, ordered));

  shake::Judge judge(script, ordered);
  Search search(judge, shake::SchedulesOf(ordered, options.faults, options.seed), options, start + options.budget);
  OnEachRig(rigs, [&](shake::Rig& rig, size_t) { search.Work(rig); });
  ASSIGN_OR_RETURN(std::vector<Verdict> bugs, search.Bugs());
  std::ranges::stable_sort(bugs, {}, [](const Verdict& bug) { return bug.schedule.answer.request.number(); });

  RETURN_IF_ERROR(MakeFolders(std::filesystem::absolute(options.stem).parent_path()));
  std::vector<absl::StatusOr<v1::RunResult>> findings(bugs.size());
  OnEachRig(rigs, [&](shake::Rig& rig, size_t first) {
    for (size_t at = first; at < bugs.size(); at += rigs.size())
      findings[at] =
          shake::WriteEvidence(rig, judge, bugs[at], flow, absl::StrCat(options.stem.string(), ".race-", at + 1));
  });

  v1::Results results;
  v1::RunResult& summary = *results.add_runs();
  *summary.mutable_coverage() = search.coverage();
  summary.set_name(absl::StrCat(name, ", in order"));
  summary.set_outcome(v1::OUTCOME_PASSED);
  summary.add_warnings(Describe(summary.coverage()));
  summary.set_duration_ms(absl::ToDoubleMilliseconds(absl::Now() - start));
  results.set_duration_ms(summary.duration_ms());
  for (absl::StatusOr<v1::RunResult>& finding : findings) {
    RETURN_IF_ERROR(finding.status());
    finding->set_name(absl::StrCat(name, ", race ", results.runs_size()));
    *results.add_runs() = *std::move(finding);
  }
  return results;
}

}  // namespace

absl::StatusOr<v1::Results> ShakeRecording(const std::shared_ptr<const Recording>& recording,
                                           const ShakeOptions& options) {
  const absl::Time start = absl::Now();
  if (recording->HasLostData()) return absl::DataLossError(recording->Caveat());
  std::vector<FlowStep> steps;
  for (const v1::Step& step : recording->steps()) {
    ASSIGN_OR_RETURN(steps.emplace_back(), RecordedFlowStep(*recording, step));
  }
  Flow flow = FlowOfSteps(std::move(steps));
  ASSIGN_OR_RETURN(const ExportedFlow exported, ExportFlow(*recording, ""));
  flow.responses = exported.flow.responses;
  return Shake(recording, flow, ValidUtf8(recording->path().filename().string()), options, start);
}

absl::StatusOr<v1::Results> ShakeFlow(const Flow& flow, FlowPlanner& planner, ShakeOptions options) {
  ASSIGN_OR_RETURN(FlowPlan plan, planner.Plan(flow));
  const absl::Time start = absl::Now();
  ASSIGN_OR_RETURN(const TemporaryFolder scratch, TemporaryFolder::Create("retake-shake"));
  plan.session.transcript = scratch.path() / "in-order.retake";
  plan.stop = options.stop;
  RETURN_IF_ERROR(RunFlow(plan, [&](size_t position, const v1::Step& step, Session&) {
    if (!step.has_error()) return absl::OkStatus();
    return absl::AbortedError(absl::StrCat(plan.places[position], ": it fails in order: ", step.error().message()));
  }));
  if (options.stop.stop_requested()) return absl::CancelledError("the search was stopped");
  ASSIGN_OR_RETURN(const auto recording, Recording::Open(plan.session.transcript));
  options.session.browser = plan.session.browser;
  options.session.network = plan.session.network;
  return Shake(recording, flow, ValidUtf8(flow.path.string()), options, start);
}

std::string Describe(const v1::Coverage& coverage) {
  if (coverage.schedules() == 0) return "no answer could arrive in another order";
  std::vector<std::string> parts;
  const auto add = [&](uint32_t count, const char* what) {
    if (count > 0) parts.push_back(absl::StrCat(count, " ", what));
  };
  add(coverage.impossible(), "not possible");
  add(coverage.inconclusive(), "inconclusive, since the tape cannot answer them");
  add(coverage.alike(), "left out as like a finding");
  add(coverage.schedules() - coverage.tried() - coverage.alike(), "not reached");
  return absl::StrCat("tried ", coverage.tried(), " of ", CountOf(coverage.schedules(), "schedule"),
                      parts.empty() ? "" : ": ", absl::StrJoin(parts, "; "));
}

}  // namespace retake
