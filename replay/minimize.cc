#include "replay/minimize.h"

#include <algorithm>
#include <atomic>
#include <numeric>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/files.h"
#include "base/text.h"
#include "harness/session/session.h"
#include "recorder/describe.h"
#include "recorder/format.h"
#include "recorder/sharing.h"
#include "replay/given_secrets.h"
#include "replay/recorded_flow.h"
#include "replay/shrink.h"
#include "replay/verdict.h"

namespace retake {
namespace {

struct Failure {
  std::string text;
  bool is_page_error = false;

  bool ShowsIn(const v1::Step& step) const {
    const auto has_text = [&](const auto& entry) { return absl::StrContains(Describe(entry), text); };
    if (is_page_error)
      return std::ranges::any_of(step.logs(), [&](const v1::LogEntry& entry) { return Heading(entry) == text; });
    return std::ranges::any_of(step.logs(), has_text) || std::ranges::any_of(step.events(), has_text) ||
           (step.has_error() && absl::StrContains("[Error] " + step.error().message(), text));
  }

  // The first line of an entry, with its prefix.
  static std::string Heading(const v1::LogEntry& entry) {
    const std::string line = Describe(entry);
    return line.substr(0, line.find('\n'));
  }
};

absl::StatusOr<Failure> ChooseFailure(const Recording& recording, const std::string& log) {
  if (!log.empty()) return Failure{log};
  for (const v1::Step& step : recording.steps()) {
    const auto error = std::ranges::find(step.logs(), v1::LOG_SOURCE_PAGE_ERROR, &v1::LogEntry::source);
    if (error != step.logs().end()) return Failure{Failure::Heading(*error), /*is_page_error=*/true};
  }
  return absl::NotFoundError(absl::StrCat(recording.path().string(), " has no page error. Name a log line with --log"));
}

class Minimizer {
 public:
  Minimizer(std::shared_ptr<const Recording> recording, const MinimizeOptions& options, Failure failure)
      : recording_(std::move(recording)), options_(options), wanted_(std::move(failure)) {}

  absl::StatusOr<Minimized> Run() {
    RETURN_IF_ERROR(ReadSteps());
    RETURN_IF_ERROR(CheckGivenSecrets(
        *recording_, steps_.size(), options_.session.given_secrets, [&](absl::string_view) { return options_.live; },
        /*goes_on=*/false));
    Subset all(steps_.size());
    std::iota(all.begin(), all.end(), 0);
    ReportProgress(all);
    ASSIGN_OR_RETURN(const TemporaryFolder tapes, TemporaryFolder::Create("retake-minimize"));
    // Each trial that fails keeps its tape, so that an interruption need not wait for another.
    const auto tape_of = [&](const Subset& subset) { return tapes.path() / BlobId(absl::StrJoin(subset, " ")); };
    const auto trial = [&](const Subset& subset) {
      const std::filesystem::path tape = tape_of(subset).replace_extension("trial");
      absl::StatusOr<std::optional<size_t>> failed_at = Try(subset, tape);
      const std::optional<size_t> count = failed_at.value_or(std::nullopt);
      std::error_code ignored;
      if (count) rename(tape, tape_of({subset.begin(), subset.begin() + static_cast<ptrdiff_t>(*count)}), ignored);
      remove(tape, ignored);
      return failed_at;
    };
    ASSIGN_OR_RETURN(const std::optional<size_t> length, trial(all));
    if (!length) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the failure does not recur: repeating all ", CountOf(steps_.size(), "step"), " did not give \"",
          wanted_.text, "\"", inconclusive_ > 0 ? " without leaving the tape. --live uses the servers" : ""));
    }
    all.resize(*length);
    Subset shortest = all;
    absl::Status status = Shrink(all, trial, options_.jobs, [&](const Subset& subset) {
                            std::error_code ignored;
                            if (subset != shortest) remove(tape_of(shortest), ignored);
                            ReportProgress(shortest = subset);
                          }).status();
    RETURN_IF_ERROR(MakeFolders(std::filesystem::absolute(options_.tape).parent_path()));
    if (status.ok()) status = WriteTape(shortest);
    const bool interrupted = absl::IsCancelled(status);
    if (interrupted) status = CopyTape(tape_of(shortest));
    RETURN_IF_ERROR(status);
    ASSIGN_OR_RETURN(Minimized result, Result(shortest));
    result.interrupted = interrupted;
    return result;
  }

 private:
  // Reads the steps up to the first that shows the failure.
  absl::Status ReadSteps() {
    for (const v1::Step& step : recording_->steps()) {
      ASSIGN_OR_RETURN(FlowStep flow_step, RecordedFlowStep(*recording_, step));
      steps_.push_back(std::move(flow_step));
      if (wanted_.ShowsIn(step)) return absl::OkStatus();
    }
    return absl::NotFoundError(absl::StrCat("the failure does not occur: no step of ", recording_->path().string(),
                                            " logs \"", wanted_.text, "\""));
  }

  absl::StatusOr<std::optional<size_t>> Try(const Subset& subset, const std::filesystem::path& transcript) {
    if (options_.stop.stop_requested()) return Interrupted();
    if (subset.empty() || !steps_[subset.front()].action.has_launch()) return std::nullopt;
    ++trials_;
    SessionOptions options = options_.session;
    options.transcript = transcript;
    if (!options_.live) options.network.tape = recording_;
    Session session(std::move(options));
    const std::stop_callback cancel(options_.stop, [&session] { session.Cancel(); });
    for (size_t count = 1; count <= subset.size(); ++count) {
      const v1::Action& action = steps_[subset[count - 1]].action;
      session.RepeatPause(recording_->steps()[subset[count - 1]].pause());
      if (transcript != options_.tape) session.SkipPicture();
      const absl::StatusOr<v1::Step> step = session.Act(action);
      if (options_.stop.stop_requested()) return Interrupted();
      // Without the steps before it, an action may be refused, or fail as it did not. That is not the run's failure.
      if (!step.ok()) return action.has_launch() ? absl::StatusOr<std::optional<size_t>>(step.status()) : std::nullopt;
      if (std::ranges::any_of(step->events(), LeavesTape)) {
        ++inconclusive_;
        break;
      }
      if (step->has_error() && !recording_->steps()[subset[count - 1]].has_error()) break;
      if (!wanted_.ShowsIn(*step)) continue;
      RETURN_IF_ERROR(session.Finish());
      return count;
    }
    return std::nullopt;
  }

  static absl::Status Interrupted() { return absl::CancelledError("interrupted before the failure had recurred"); }

  absl::Status CopyTape(const std::filesystem::path& tape) const {
    std::error_code error;
    copy_file(tape, options_.tape, std::filesystem::copy_options::overwrite_existing, error);
    return absl::ErrnoToStatus(error.value(), options_.tape.string());
  }

  // Running the shortest steps once more shows that they fail reliably.
  absl::Status WriteTape(const Subset& shortest) {
    ASSIGN_OR_RETURN(const std::optional<size_t> length, Try(shortest, options_.tape));
    if (length) return absl::OkStatus();
    std::remove(options_.tape.c_str());
    return absl::FailedPreconditionError(
        absl::StrCat("the failure does not recur reliably: ", CountOf(shortest.size(), "step"),
                     " gave it once, and not a second time"));
  }

  void ReportProgress(const Subset& subset) const {
    if (options_.on_progress) options_.on_progress(subset.size(), trials_);
  }

  // The flow and its tape are made to be shared, so both get the same stand-ins for tokens.
  absl::StatusOr<Minimized> Result(const Subset& shortest) const {
    ASSIGN_OR_RETURN(const auto tape, Recording::Open(options_.tape));
    ASSIGN_OR_RETURN(const TokenReplacer tokens, TokenReplacer::For(*tape));
    RETURN_IF_ERROR(ReplaceTokensInFile(options_.tape, tokens));
    ASSIGN_OR_RETURN(const TokenReplacer earlier_tokens, TokenReplacer::For(*recording_));
    Minimized result{.failure = earlier_tokens.Replace(tokens.Replace(wanted_.text)),
                     .trials = trials_,
                     .inconclusive = inconclusive_};
    std::vector<FlowStep> steps;
    for (const size_t position : shortest) {
      FlowStep step = steps_[position];
      const uint32_t index = recording_->steps()[position].index();
      tokens.ReplaceIn(step.action);
      earlier_tokens.ReplaceIn(step.action);
      step.comment =
          absl::StrCat("Step ", index, step.comment.empty() ? "" : ": ", earlier_tokens.Replace(step.comment));
      std::ranges::move(WithSecretVariables(std::move(step)), std::back_inserter(steps));
      result.steps.resize(steps.size(), index);
    }
    result.flow = FlowOfSteps(std::move(steps));
    result.flow.comment =
        absl::StrCat("The steps of ", recording_->path().filename().string(), " that lead to:\n", result.failure);
    result.flow.responses = options_.tape;
    return result;
  }

  const std::shared_ptr<const Recording> recording_;
  const MinimizeOptions& options_;
  const Failure wanted_;
  std::vector<FlowStep> steps_;
  std::atomic<size_t> trials_ = 0;
  std::atomic<size_t> inconclusive_ = 0;
};

}  // namespace

absl::StatusOr<Minimized> Minimize(const std::shared_ptr<const Recording>& recording, const MinimizeOptions& options) {
  ASSIGN_OR_RETURN(Failure failure, ChooseFailure(*recording, options.log));
  return Minimizer(recording, options, std::move(failure)).Run();
}

}  // namespace retake
