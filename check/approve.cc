#include "check/approve.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include "check/explain/map.h"
#include "check/manifest.h"
#include "check/match.h"
#include "check/results_folder.h"
#include "check/suite.h"
#include "check/summary.h"
#include "check/transaction.h"
#include "recorder/format.h"
#include "recorder/recording.h"

namespace retake {
namespace {

bool IsCalled(const v1::StepResult& step, const std::string& word) {
  uint32_t index = 0;
  return (absl::SimpleAtoi(word, &index) && index == step.index()) ||
         (!word.empty() && absl::EqualsIgnoreCase(word, step.name()));
}

// Puts `item` in place of the one with the same key, or else at the end.
template <typename T>
void Replace(google::protobuf::RepeatedPtrField<T>& items, T item, const std::string& (T::*key)() const) {
  const auto same = std::ranges::find(items, (item.*key)(), key);
  (same == items.end() ? *items.Add() : *same) = std::move(item);
}

class Approval {
 public:
  Approval(const std::filesystem::path& results_folder, const std::vector<std::string>& steps)
      : results_folder_(results_folder), steps_(steps) {}

  absl::Status Add(const v1::RunResult& result, const std::filesystem::path& flow) {
    std::vector<const v1::StepResult*> chosen;
    bool whole = true;
    for (const v1::StepResult& step : result.steps()) {
      const bool named = steps_.empty() || std::ranges::any_of(steps_, std::bind_front(IsCalled, std::cref(step)));
      if (Failed(step.outcome()) && named) chosen.push_back(&step);
      if (Failed(step.outcome()) && !named) whole = false;
    }
    if (!steps_.empty() && chosen.empty() && result.outcome() != v1::OUTCOME_ERROR) return absl::OkStatus();
    if (const std::string obstacle = ObstacleToApproval(result); !obstacle.empty()) {
      return absl::FailedPreconditionError(obstacle);
    }

    const v1::GoldenSet& proposal = result.flow().proposal();
    const std::filesystem::path folder = GoldenFolder(ShownPath(flow));
    if (!manifests_.contains(folder)) {
      ASSIGN_OR_RETURN(manifests_[folder], ReadManifest(folder));
      listed_[folder] = ListedFiles(manifests_[folder]);
    }
    const v1::GoldenSet* found = FindSet(manifests_[folder], proposal.variant());
    const v1::GoldenSet before = found == nullptr ? v1::GoldenSet() : *found;
    const bool outdated = before.clock() != proposal.clock() ||
                          before.settling_version() != proposal.settling_version() ||
                          CountMendedErrors(before, proposal) > 0;
    if (result.outcome() == v1::OUTCOME_PASSED && (!outdated || found == nullptr)) return absl::OkStatus();
    ASSIGN_OR_RETURN(const SuiteRun run, UnchangedRun(result, flow));

    // The rest of a partly approved run keeps its old browser and fonts, which may be why it differs.
    v1::GoldenSet after = whole || found == nullptr ? proposal : before;
    *after.mutable_goldens() = before.goldens();
    if (!whole) *after.mutable_known_errors() = before.known_errors();
    for (const v1::StepResult* step : chosen) RETURN_IF_ERROR(AddStep(*step, proposal, run, after));
    after.clear_tape();
    if (before.has_tape()) *after.mutable_tape() = before.tape();
    if (!result.flow().tape_path().empty()) RETURN_IF_ERROR(AddTape(result, run, after));
    Replace(*manifests_[folder].mutable_sets(), std::move(after), &v1::GoldenSet::variant);
    changed_.insert(folder);
    return absl::OkStatus();
  }

  absl::StatusOr<v1::GoldenChanges> Commit() {
    for (const std::filesystem::path& folder : changed_) {
      listed_[folder].insert(kManifestName);
      RETURN_IF_ERROR(Write(folder, kManifestName, ManifestText(manifests_[folder])));
    }
    RETURN_IF_ERROR(transaction_.Commit());
    return changes_;
  }

 private:
  static absl::StatusOr<SuiteRun> UnchangedRun(const v1::RunResult& result, const std::filesystem::path& flow) {
    for (SuiteRun& run : RunsOfFlow(flow)) {
      RETURN_IF_ERROR(run.fault);
      if (run.fingerprint == result.flow().fingerprint() && run.variant == result.flow().proposal().variant()) {
        return std::move(run);
      }
    }
    return absl::FailedPreconditionError("the flow has changed since the check; check it again");
  }

  absl::Status AddStep(const v1::StepResult& step, const v1::GoldenSet& proposal, const SuiteRun& run,
                       v1::GoldenSet& set) {
    bool new_picture = false;
    for (const v1::Difference& difference : step.differences()) {
      new_picture |= difference.aspect() == v1::ASPECT_PIXELS;
      set.mutable_known_errors()->MergeFrom(difference.unexpected());
      if (difference.aspect() == v1::ASPECT_NETWORK) return absl::FailedPreconditionError(difference.summary());
    }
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
    RETURN_IF_ERROR(Write(GoldenFolder(run.path), golden.picture(), png));
    RETURN_IF_ERROR(Write(GoldenFolder(run.path), golden.elements(), elements));
    Replace(*set.mutable_goldens(), std::move(golden), &v1::Golden::picture);
    return absl::OkStatus();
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
  const std::vector<std::string>& steps_;
  // By their folders: the manifests as they will be, and the files that they listed before.
  std::map<std::filesystem::path, v1::GoldenManifest> manifests_;
  std::map<std::filesystem::path, std::set<std::string>> listed_;
  std::set<std::filesystem::path> changed_;
  Transaction transaction_;
  v1::GoldenChanges changes_;
};

}  // namespace

absl::StatusOr<v1::GoldenChanges> Approve(const std::filesystem::path& results_folder, const Selection& selection) {
  ASSIGN_OR_RETURN(const v1::Results results, ReadResults(results_folder));
  ASSIGN_OR_RETURN(const auto flows, MatchFlows(results, results_folder, selection.paths));
  std::vector<const v1::RunResult*> runs;
  for (const v1::RunResult& run : results.runs()) {
    const bool chosen = flows.contains(run.flow().path()) && (selection.run.empty() || selection.run == run.name()) &&
                        (selection.variant.empty() || selection.variant == run.flow().proposal().variant());
    if (chosen) runs.push_back(&run);
  }
  if (runs.empty() && !(selection.run + selection.variant).empty()) {
    return absl::NotFoundError(absl::StrCat("the check has no run ", selection.run, selection.variant));
  }
  for (const std::string& word : selection.steps) {
    const auto has_step = [&](const v1::RunResult* run) {
      return std::ranges::any_of(run->steps(), [&](const v1::StepResult& step) { return IsCalled(step, word); });
    };
    if (std::ranges::none_of(runs, has_step)) return absl::NotFoundError(absl::StrCat("the check has no step ", word));
  }

  Approval approval(results_folder, selection.steps);
  for (const v1::RunResult* run : runs) {
    RETURN_IF_ERROR(
        WithContext(approval.Add(*run, flows.at(run->flow().path())), "nothing was approved: " + run->name()));
  }
  return approval.Commit();
}

}  // namespace retake
