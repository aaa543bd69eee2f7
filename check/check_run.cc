#include "check/check_run.h"

#include <unistd.h>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>

#include "base/files.h"
#include "base/protobuf.h"
#include "base/text.h"
#include "check/environment.h"
#include "check/explain/map.h"
#include "check/judge.h"
#include "check/last_pass.h"
#include "check/manifest.h"
#include "check/results_folder.h"
#include "check/summary.h"
#include "check/tape.h"
#include "harness/network/url.h"
#include "recorder/format.h"
#include "recorder/secrets.h"

namespace retake {
namespace {

// Every golden that shows a date or a random number depends on these two, so they can never change.
constexpr absl::Time kCheckTime = absl::FromUnixSeconds(1'736'935'200);  // 2025-01-15T10:00:00Z
constexpr char kCheckSeed[] = "retake";

absl::StatusOr<MappedPicture> ReadGolden(const std::filesystem::path& folder, const v1::Golden* golden,
                                         const PictureRules& rules) {
  if (golden == nullptr) return absl::NotFoundError("no golden");
  MappedPicture picture;
  ASSIGN_OR_RETURN(picture.png, ReadFile(folder / golden->picture(), kMaxBlobSize));
  if (absl::StartsWith(picture.png, "version https://git-lfs")) {
    return absl::DataLossError((folder / golden->picture()).string() + ": a Git LFS pointer; run `git lfs pull`");
  }
  if (!golden->elements().empty()) picture.elements = ReadFile(folder / golden->elements(), kMaxBlobSize).value_or("");
  picture.masks_apply = std::ranges::all_of(golden->masked_selectors(), [&](const std::string& selector) {
    return std::ranges::count(rules.masked_selectors, selector) > 0;
  });
  return picture;
}

// A later run is held to the first, whether or not that one matched its goldens.
Reference ReferenceTo(const Attempt& first, bool exact) {
  const auto find = [&first](const std::string& golden, const PictureRules&) -> absl::StatusOr<MappedPicture> {
    const auto step = std::ranges::find(first.result.steps(), golden, &v1::StepResult::golden);
    if (step == first.result.steps().end() || !first.evidence.contains(step->index())) return absl::NotFoundError("");
    return first.evidence.at(step->index()).actual;
  };
  const auto find_outline = [&first](const std::string& golden) -> absl::StatusOr<std::string> {
    const auto outline = first.outlines.find(golden);
    if (outline == first.outlines.end()) return absl::NotFoundError("");
    return outline->second;
  };
  return {.find = find, .find_outline = find_outline, .set = first.result.flow().proposal(), .exact = exact};
}

// Whether a repeat saw what the first run saw, the same failures included.
bool Repeats(const Attempt& first, const Attempt& again) {
  const auto errors = [](const Attempt& attempt) {
    const auto& lines = attempt.result.flow().proposal().known_errors();
    return std::set<std::string>(lines.begin(), lines.end());
  };
  const auto alike = [](const v1::StepResult& a, const v1::StepResult& b) {
    return a.step().error().kind() == b.step().error().kind() &&
           std::ranges::count(b.differences(), v1::ASPECT_EVENTS, &v1::Difference::aspect) == 0 &&
           std::ranges::count(b.differences(), v1::ASPECT_OUTLINE, &v1::Difference::aspect) == 0;
  };
  return again.evidence.empty() && errors(first) == errors(again) &&
         std::ranges::equal(first.result.steps(), again.result.steps(), alike);
}

class RunChecker {
 public:
  RunChecker(const SuiteRun& run, const CheckOptions& options)
      : run_(run), options_(options), golden_folder_(GoldenFolder(run.path)), files_(run.stem) {}

  absl::Status Check(FlowPlanner& planner, Machine& machine, BrowserPool* pool, v1::RunResult& result) {
    RETURN_IF_ERROR(run_.fault);
    if (!run_.flow->skip_reason.empty()) {
      result.set_outcome(v1::OUTCOME_SKIPPED);
      result.set_skip_reason(run_.flow->skip_reason);
      return absl::OkStatus();
    }
    if (options_.stop.stop_requested()) return absl::CancelledError("the check was interrupted");
    ASSIGN_OR_RETURN(const v1::GoldenManifest manifest, ReadManifest(golden_folder_));
    if (const v1::GoldenSet* set = FindSet(manifest, run_.variant)) goldens_ = *set;
    const bool plays_tape = HasGoldenTape(*run_.flow) && !options_.live && IsCurrent(goldens_.tape(), *run_.flow);
    records_tape_ = HasGoldenTape(*run_.flow) && !plays_tape;
    // A live back end would not know the session of a taped login.
    ASSIGN_OR_RETURN(plan_, planner.Plan(FixedFlow(), plays_tape ? PlayAnyTape : nullptr));
    plan_.stop = options_.stop;
    plan_.session.pool = pool;
    plan_.session.transcript = options_.out / files_.transcript;
    RETURN_IF_ERROR(ClaimRunFiles(options_.out, files_));
    const absl::Cleanup remove_if_empty = [this] { rmdir((options_.out / files_.folder).c_str()); };
    if (plays_tape) RETURN_IF_ERROR(PlayTape(goldens_.tape(), *run_.flow, plan_));

    const LastPass last_pass(run_, plan_, options_, machine);
    if (options_.changed && last_pass.Holds(result)) return absl::OkStatus();
    last_pass.Forget();

    Attempt attempt = JudgeRun(run_, plan_, GoldenReference(), /*keep_all=*/options_.repeat > 1);
    for (int number = 2; number <= options_.repeat && attempt.result.error().empty(); ++number) {
      if (!Repeat(number, attempt)) break;
    }
    result = std::move(attempt.result);
    if (const absl::Status alive = plan_.check_server(); !alive.ok()) result.set_error(std::string(alive.message()));
    result.mutable_flow()->set_fonts_folder(ShownPath(plan_.session.browser.fonts_folder));
    for (const v1::StepResult& step : result.steps()) {
      result.set_outcome(Worse(result.outcome(), step.outcome()));
      if (Failed(step.outcome()) && result.first_difference() == 0) result.set_first_difference(step.index());
    }
    if (!result.error().empty()) result.set_outcome(v1::OUTCOME_ERROR);
    if (!result.steps().empty() && !result.flow().flaky()) WarnOfEnvironment(goldens_, result);
    if (const v1::Settings& settings = plan_.actions.front().launch().settings();
        settings.has_start_time() && HasLiveSite())
      WarnOfFixedDate(FromTimestamp(settings.start_time()), result);
    const size_t mended = CountMendedErrors(goldens_, result.flow().proposal());
    if (mended > 0 && result.outcome() == v1::OUTCOME_PASSED) {
      result.add_warnings(absl::StrCat(run_.name(), ": ", CountOf(mended, "known error"),
                                       " did not occur; approve it, so that a return fails the check"));
    }
    if (result.outcome() == v1::OUTCOME_PASSED && !records_tape_) last_pass.Note(attempt.tokens, result);
    return KeepFiles(attempt, result);
  }

 private:
  // The flow with all that could vary held as its goldens need.
  Flow FixedFlow() const {
    Flow flow = *run_.flow;
    v1::Settings& settings = flow.settings;
    settings.MergeFrom(run_.settings);
    if (!settings.has_start_time() && !flow.time_is_now) *settings.mutable_start_time() = ToTimestamp(kCheckTime);
    if (settings.seed().empty() && !flow.seed_is_fresh) settings.set_seed(absl::HexStringToBytes(BlobId(kCheckSeed)));
    if (settings.clock() == v1::CLOCK_UNSPECIFIED) settings.set_clock(goldens_.clock());
    settings.set_still_pictures(true);
    for (size_t i = 0; i < flow.steps.size(); ++i) {
      v1::Action& action = flow.steps[i].action;
      if (!run_.outlines[i].empty() && !action.has_outline()) action.set_with_outline(v1::OUTLINE_MODE_VIEW);
    }
    return flow;
  }

  bool HasLiveSite() const {
    const std::string& url = plan_.actions.front().launch().url();
    return absl::StartsWith(url, "http") && OriginOf(url) != kServedOrigin && run_.flow->responses.empty();
  }

  Reference GoldenReference() const {
    return {.find =
                [this](const std::string& name, const PictureRules& rules) {
                  return ReadGolden(golden_folder_, FindGolden(goldens_, name), rules);
                },
            .find_outline = [this](const std::string& name) -> absl::StatusOr<std::string> {
              if (std::ranges::count(goldens_.outlines(), name) == 0) return absl::NotFoundError("no golden");
              return ReadFile(golden_folder_ / name, kMaxBlobSize);
            },
            .set = goldens_,
            .exact = options_.exact,
            .folder = golden_folder_};
  }

  // Runs the flow once more. If that differs, it replaces `first`, whose pictures become the expected ones.
  bool Repeat(int number, Attempt& first) const {
    FlowPlan plan = plan_;
    plan.session.transcript += ".repeat";
    Attempt again = JudgeRun(run_, plan, ReferenceTo(first, options_.exact), /*keep_all=*/false);
    std::error_code ignored;
    if (again.result.error().empty() && Repeats(first, again)) {
      std::filesystem::remove(plan.session.transcript, ignored);
      return true;
    }
    std::filesystem::rename(plan.session.transcript, plan_.session.transcript, ignored);
    again.result.set_outcome(v1::OUTCOME_DIFFERENT);
    again.result.mutable_flow()->set_flaky(true);
    again.result.add_warnings(absl::StrCat("flaky: run ", number, " of ", options_.repeat, " differs from run 1"));
    for (const v1::StepResult& step : first.result.steps()) {
      for (const v1::Difference& difference : step.differences()) {
        if (difference.aspect() == v1::ASPECT_PIXELS || difference.aspect() == v1::ASPECT_OUTLINE) continue;
        again.result.add_warnings(
            absl::StrCat("run 1 had at step ", step.index(), ": ",
                         difference.unexpected().empty() ? difference.summary() : difference.unexpected(0)));
      }
    }
    first = std::move(again);
    return false;
  }

  absl::Status KeepFiles(const Attempt& attempt, v1::RunResult& result) const {
    if (records_tape_) result.set_outcome(Worse(result.outcome(), v1::OUTCOME_NEW));
    if (result.outcome() == v1::OUTCOME_PASSED || result.steps().empty()) {
      std::error_code ignored;
      std::filesystem::remove(plan_.session.transcript, ignored);
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(ReplaceTokensInFile(plan_.session.transcript, attempt.tokens));
    result.set_transcript_path(files_.transcript);
    ASSIGN_OR_RETURN(const auto recording, Recording::Open(plan_.session.transcript));
    for (v1::StepResult& step : *result.mutable_steps()) {
      if (!step.step().has_screenshot()) continue;
      ASSIGN_OR_RETURN(const std::string png, recording->ReadBlob(step.step().screenshot().blob_id()));
      RETURN_IF_ERROR(Keep(step.index(), ".actual.png", png, *step.mutable_actual_path()));
      const auto found = attempt.evidence.find(step.index());
      if (found == attempt.evidence.end()) continue;
      const Evidence& pictures = found->second;
      ASSIGN_OR_RETURN(v1::ElementMap map, ParseElementMap(pictures.actual.elements));
      attempt.tokens.ReplaceIn(map);
      RETURN_IF_ERROR(
          Keep(step.index(), kElementMapExtension, SerializeElementMap(map), *step.mutable_elements_path()));
      if (pictures.difference_png.empty()) continue;
      RETURN_IF_ERROR(Keep(step.index(), ".expected.png", pictures.expected_png, *step.mutable_expected_path()));
      RETURN_IF_ERROR(Keep(step.index(), ".difference.png", pictures.difference_png, *step.mutable_difference_path()));
    }
    return records_tape_ && result.error().empty() ? KeepTape(*recording, result) : absl::OkStatus();
  }

  absl::Status Keep(uint32_t index, absl::string_view ending, absl::string_view content, std::string& path) const {
    const std::string name = absl::StrCat(files_.folder, "/", absl::Dec(index, absl::kZeroPad3), ending);
    RETURN_IF_ERROR(WriteFile(options_.out / name, content));
    path = name;
    return absl::OkStatus();
  }

  absl::Status KeepTape(const Recording& recording, v1::RunResult& result) const {
    const std::vector<std::string>& urls = run_.flow->taped_urls;
    const std::string path = files_.folder + "/tape";
    ASSIGN_OR_RETURN(const size_t count, ExtractTape(recording, urls, options_.out / path));
    result.mutable_flow()->set_tape_path(path);
    v1::GoldenTape& tape = *result.mutable_flow()->mutable_proposal()->mutable_tape();
    tape.set_file(run_.tape_name());
    tape.mutable_urls()->Assign(urls.begin(), urls.end());
    tape.set_origin(std::string(OriginOf(plan_.base_url)));
    result.add_warnings(count == 0 ? "no request matched the tape's URLs"
                                   : "a new tape was recorded, and approving keeps it");
    return absl::OkStatus();
  }

  const SuiteRun& run_;
  const CheckOptions& options_;
  const std::filesystem::path golden_folder_;
  const RunFiles files_;
  v1::GoldenSet goldens_;
  FlowPlan plan_;
  bool records_tape_ = false;
};

}  // namespace

v1::RunResult CheckRun(const SuiteRun& run, const CheckOptions& options, FlowPlanner& planner, Machine& machine,
                       BrowserPool* pool) {
  const absl::Time start = absl::Now();
  v1::RunResult result;
  if (const absl::Status status = RunChecker(run, options).Check(planner, machine, pool, result); !status.ok()) {
    result.set_outcome(v1::OUTCOME_ERROR);
    if (result.error().empty()) result.set_error(std::string(status.message()));
  }
  result.set_error(WithoutUrlPasswords(result.error()));
  result.set_name(run.name());
  result.mutable_flow()->set_path(run.path);
  if (run.story) *result.mutable_flow()->mutable_story() = *run.story;
  result.mutable_flow()->set_fingerprint(run.fingerprint);
  result.mutable_flow()->mutable_proposal()->set_variant(run.variant);
  result.set_duration_ms(absl::ToDoubleMilliseconds(absl::Now() - start));
  SetCommands(options.out, result);
  return result;
}

}  // namespace retake
