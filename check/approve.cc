#include "check/approve.h"

#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "check/approvals.h"
#include "check/explain/map.h"
#include "check/folder_lock.h"
#include "check/golden_picture.h"
#include "check/golden_state.h"
#include "check/manifest.h"
#include "check/match.h"
#include "check/results_folder.h"
#include "check/step_choice.h"
#include "check/suite.h"
#include "check/summary.h"
#include "check/transaction.h"
#include "recorder/format.h"
#include "recorder/recording.h"

namespace retake {
namespace {

// Puts `item` in place of the one with the same key, or else at the end.
template <typename T>
void Replace(google::protobuf::RepeatedPtrField<T>& items, T item, const std::string& (T::*key)() const) {
  const auto same = std::ranges::find(items, (item.*key)(), key);
  (same == items.end() ? *items.Add() : *same) = std::move(item);
}

void TakeEvents(const std::string& step, const v1::GoldenSet& proposal, v1::GoldenSet& set) {
  auto& events = *set.mutable_events();
  const auto old = std::ranges::find(events, step, &v1::GoldenEvents::step);
  if (old != events.end()) events.erase(old);
  if (const v1::GoldenEvents* proposed = FindEvents(proposal, step)) *events.Add() = *proposed;
}

// One run to approve.
struct Request {
  const v1::RunResult* result;
  SuiteRun run;
  // Those to approve of the steps that did not pass.
  std::vector<const v1::StepResult*> steps;
};

// Gathers the changes to the goldens, whose locks must be held for as long as it lives.
class Approval {
 public:
  // `packed` is what PackGoldens made of the pictures.
  Approval(const std::filesystem::path& results_folder, const std::map<std::string, std::string>& packed,
           const std::stop_token& stop)
      : results_folder_(results_folder), packed_(packed), stop_(stop) {}

  absl::Status Add(const Request& request) {
    const v1::RunResult& result = *request.result;
    const SuiteRun& run = request.run;
    ASSIGN_OR_RETURN(const GoldenState now, ReadGoldenState(run));
    RETURN_IF_ERROR(RefuseNewerGoldens(result, results_folder_, now));
    const bool whole = std::ranges::all_of(result.steps(), [&](const v1::StepResult& step) {
      return !Failed(step.outcome()) || std::ranges::count(request.steps, &step) > 0 || HoldsStep(now, result, step);
    });

    const v1::GoldenSet& proposal = result.flow().proposal();
    const std::filesystem::path folder = GoldenFolder(run.path);
    if (!manifests_.contains(folder)) {
      ASSIGN_OR_RETURN(manifests_[folder], ReadManifest(folder));
      listed_[folder] = ListedFiles(manifests_[folder]);
    }
    const v1::GoldenSet* found = FindSet(manifests_[folder], proposal.variant());
    const v1::GoldenSet before = found == nullptr ? v1::GoldenSet() : *found;

    // The rest of a partly approved run keeps its old browser and fonts, which may be why it differs.
    v1::GoldenSet after = whole || found == nullptr ? proposal : before;
    *after.mutable_goldens() = before.goldens();
    *after.mutable_outlines() = before.outlines();
    if (!whole) *after.mutable_known_errors() = before.known_errors();
    if (!whole) *after.mutable_events() = before.events();
    for (const v1::StepResult* step : request.steps) RETURN_IF_ERROR(AddStep(*step, proposal, run, after));
    std::set<std::string> known(before.known_errors().begin(), before.known_errors().end());
    for (const std::string& line : after.known_errors()) {
      if (known.insert(line).second) changes_.add_known_errors(absl::StrCat(result.name(), ": ", line));
    }
    after.clear_tape();
    if (before.has_tape()) *after.mutable_tape() = before.tape();
    if (!result.flow().tape_path().empty()) RETURN_IF_ERROR(AddTape(result, run, after));
    Replace(*manifests_[folder].mutable_sets(), std::move(after), &v1::GoldenSet::variant);
    return absl::OkStatus();
  }

  absl::StatusOr<v1::GoldenChanges> Commit() {
    for (const auto& [folder, manifest] : manifests_) {
      listed_[folder].insert(kManifestName);
      RETURN_IF_ERROR(Write(folder, kManifestName, ManifestText(manifest)));
    }
    RETURN_IF_ERROR(Interrupted());
    RETURN_IF_ERROR(transaction_.Commit());
    return changes_;
  }

 private:
  absl::Status Interrupted() const {
    return stop_.stop_requested() ? absl::CancelledError("interrupted before anything was changed") : absl::OkStatus();
  }

  absl::Status AddStep(const v1::StepResult& step, const v1::GoldenSet& proposal, const SuiteRun& run,
                       v1::GoldenSet& set) {
    bool new_picture = false;
    for (const v1::Difference& difference : step.differences()) {
      if (difference.aspect() == v1::ASPECT_PIXELS) {
        new_picture = true;
      } else if (difference.aspect() == v1::ASPECT_OUTLINE) {
        RETURN_IF_ERROR(AddOutline(step, run, set));
      } else if (difference.aspect() == v1::ASPECT_LOGS) {
        set.mutable_known_errors()->MergeFrom(difference.unexpected());
      } else if (difference.aspect() != v1::ASPECT_EVENTS) {
        return absl::FailedPreconditionError(difference.summary());
      }
    }
    TakeEvents(step.key(), proposal, set);
    if (!new_picture) return absl::OkStatus();

    // The results may come from anywhere, so only the flow says which files there can be.
    const v1::Golden* proposed = FindGolden(proposal, step.golden());
    if (proposed == nullptr || step.golden().empty() || std::ranges::count(run.goldens, step.golden()) == 0) {
      return absl::DataLossError(absl::StrCat("step ", step.index(), " names no golden of this flow"));
    }
    v1::Golden golden = *proposed;
    golden.set_elements(std::filesystem::path(golden.picture()).replace_extension(std::string(kElementMapExtension)));
    ASSIGN_OR_RETURN(const std::string png, ReadFile(results_folder_ / step.actual_path(), kMaxBlobSize));
    if (BlobId(png) != step.step().screenshot().blob_id()) {
      return absl::DataLossError((results_folder_ / step.actual_path()).string() +
                                 " is not the picture that the check took");
    }
    ASSIGN_OR_RETURN(const std::string elements, ReadFile(results_folder_ / step.elements_path(), kMaxBlobSize));
    RETURN_IF_ERROR(WithContext(ParseElementMap(elements).status(), (results_folder_ / step.elements_path()).string()));
    const auto packed = packed_.find(step.step().screenshot().blob_id());
    RETURN_IF_ERROR(Write(GoldenFolder(run.path), golden.picture(), packed == packed_.end() ? png : packed->second));
    RETURN_IF_ERROR(Write(GoldenFolder(run.path), golden.elements(), elements));
    Replace(*set.mutable_goldens(), std::move(golden), &v1::Golden::picture);
    return absl::OkStatus();
  }

  absl::Status AddOutline(const v1::StepResult& step, const SuiteRun& run, v1::GoldenSet& set) {
    const std::string& name = step.outline_golden();
    if (name.empty() || std::ranges::count(run.outlines, name) == 0)
      return absl::DataLossError(absl::StrCat("step ", step.index(), " names no outline of this flow"));
    if (std::ranges::count(set.outlines(), name) == 0) set.add_outlines(name);
    return Write(GoldenFolder(run.path), name, step.outline());
  }

  absl::Status AddTape(const v1::RunResult& result, const SuiteRun& run, v1::GoldenSet& set) {
    const std::filesystem::path path = results_folder_ / result.flow().tape_path();
    ASSIGN_OR_RETURN(const auto tape, Recording::Open(path));
    if (!tape->Caveat().empty()) return absl::DataLossError(tape->Caveat());
    ASSIGN_OR_RETURN(const std::string content, ReadFile(path, 4 * kMaxBlobSize));
    *set.mutable_tape() = result.flow().proposal().tape();
    set.mutable_tape()->set_file(run.tape_name());
    return Write(GoldenFolder(run.path), run.tape_name(), content);
  }

  absl::Status Write(const std::filesystem::path& folder, const std::string& name, const std::string& content) {
    RETURN_IF_ERROR(Interrupted());
    const absl::StatusOr<std::string> present = ReadFile(folder / name, content.size());
    if (present.ok() && *present == content) return absl::OkStatus();
    std::error_code ignored;
    if (std::filesystem::exists(folder / name, ignored) && !listed_[folder].contains(name)) {
      return absl::AlreadyExistsError(absl::StrCat((folder / name).string(), " is in the way, and ", kManifestName,
                                                   " does not list it; move or delete it"));
    }
    changes_.add_written(folder / name);
    return transaction_.Write(folder / name, content);
  }

  const std::filesystem::path& results_folder_;
  const std::map<std::string, std::string>& packed_;
  const std::stop_token& stop_;
  // By their folders: the manifests as they will be, and the files that they listed before.
  std::map<std::filesystem::path, v1::GoldenManifest> manifests_;
  std::map<std::filesystem::path, std::set<std::string>> listed_;
  Transaction transaction_;
  v1::GoldenChanges changes_;
};

using FlowFiles = std::map<std::string, std::filesystem::path>;

absl::Status AsRefusal(const absl::Status& status, const v1::RunResult& result) {
  return WithContext(status, "nothing was approved: " + result.name());
}

// The variant of a story has two parts, and either one names it.
bool IsOfVariant(const v1::RunResult& run, const std::string& word) {
  const std::string& variant = run.flow().proposal().variant();
  return variant == word || variant.starts_with(word + "@") || variant.ends_with("@" + word);
}

absl::StatusOr<std::vector<const v1::RunResult*>> ChooseRuns(const v1::Results& results, const FlowFiles& flows,
                                                             const Selection& selection) {
  for (const std::string& name : selection.runs) {
    if (std::ranges::count(results.runs(), name, &v1::RunResult::name) == 0)
      return absl::NotFoundError("the check has no run " + name);
  }
  std::vector<const v1::RunResult*> runs;
  for (const v1::RunResult& run : results.runs()) {
    const bool chosen = flows.contains(run.flow().path()) &&
                        (selection.runs.empty() || std::ranges::count(selection.runs, run.name()) > 0) &&
                        (selection.variant.empty() || IsOfVariant(run, selection.variant));
    if (chosen) runs.push_back(&run);
  }
  if (runs.empty() && !selection.variant.empty())
    return absl::NotFoundError("the check has no run " + selection.variant);
  return runs;
}

// The chosen runs that have something to approve.
absl::StatusOr<std::vector<Request>> ListRequests(const v1::Results& results, const FlowFiles& flows,
                                                  const Selection& selection) {
  ASSIGN_OR_RETURN(const std::vector<const v1::RunResult*> runs, ChooseRuns(results, flows, selection));
  ASSIGN_OR_RETURN(const StepChoice choice, ChooseSteps(runs, selection.steps));
  const bool by_step = !selection.steps.empty();
  std::vector<Request> requests;
  for (const v1::RunResult* result : runs) {
    if (by_step && !choice.contains(result)) continue;
    std::vector<const v1::StepResult*> steps;
    for (const v1::StepResult& step : result->steps()) {
      if (Failed(step.outcome()) && (!by_step || choice.at(result).contains(step.index()))) steps.push_back(&step);
    }
    if (by_step && steps.empty() && result->outcome() != v1::OUTCOME_ERROR) continue;
    if (const std::string obstacle = ObstacleToApproval(*result); !obstacle.empty())
      return AsRefusal(absl::FailedPreconditionError(obstacle), *result);
    if (!Failed(result->outcome()) && !HasOutdatedGoldens(*result)) continue;
    absl::StatusOr<SuiteRun> run = UnchangedRun(*result, flows.at(result->flow().path()));
    RETURN_IF_ERROR(AsRefusal(run.status(), *result));
    requests.push_back({result, *std::move(run), std::move(steps)});
  }
  return requests;
}

absl::StatusOr<v1::GoldenChanges> ChangeGoldens(const std::vector<Request>& requests,
                                                const std::filesystem::path& results_folder,
                                                const std::stop_token& stop) {
  std::vector<std::filesystem::path> folders;
  folders.reserve(requests.size());
  for (const Request& request : requests) folders.push_back(GoldenFolder(request.run.path));
  std::set<std::filesystem::path> pictures;
  for (const Request& request : requests) {
    for (const v1::StepResult* step : request.steps) pictures.insert(results_folder / step->actual_path());
  }
  const std::map<std::string, std::string> packed = PackGoldens(pictures, stop);
  ASSIGN_OR_RETURN(const std::vector<Descriptor> locks, LockGoldens(folders, stop));
  Approval approval(results_folder, packed, stop);
  for (const Request& request : requests) RETURN_IF_ERROR(AsRefusal(approval.Add(request), *request.result));
  return approval.Commit();
}

}  // namespace

absl::StatusOr<Approved> Approve(const std::filesystem::path& results_folder, const Selection& selection,
                                 const std::stop_token& stop) {
  ASSIGN_OR_RETURN(const v1::Results results, ReadResults(results_folder));
  if (!selection.report.empty())
    RETURN_IF_ERROR(WithContext(RefuseOlderReport(results, selection.report), "nothing was approved"));
  ASSIGN_OR_RETURN(const FlowFiles flows, MatchFlows(results, results_folder, selection.paths));
  ASSIGN_OR_RETURN(const std::vector<Request> requests, ListRequests(results, flows, selection));
  Approved approved;
  ASSIGN_OR_RETURN(approved.changes, ChangeGoldens(requests, results_folder, stop));
  if (!requests.empty()) approved.report = MarkApprovalsInReport(results_folder, flows, stop);
  return approved;
}

std::string SummarizeApproval(const v1::GoldenChanges& changes) {
  if (changes.written().empty()) return "Nothing to approve";
  const auto count = [&](const char* ending) -> size_t {
    return std::ranges::count_if(changes.written(), [&](const std::string& file) { return file.ends_with(ending); });
  };
  const std::string outlines = count(".outline") == 0 ? "" : " and " + CountOf(count(".outline"), "outline");
  const size_t errors = changes.known_errors().size();
  return absl::StrCat("Approved ", CountOf(count(".png"), "picture"), outlines,
                      errors == 0 ? "" : absl::StrCat(", and made ", CountOf(errors, "page error"), " known"));
}

}  // namespace retake
