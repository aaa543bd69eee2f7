#include "check/judge.h"

#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "check/explain/edits.h"
#include "check/explain/explain.h"
#include "check/explain/map.h"
#include "check/explain/masks.h"
#include "check/page_errors.h"
#include "check/summary.h"
#include "check/tape.h"
#include "compare/compare.h"
#include "compare/wording.h"
#include "recorder/describe.h"
#include "recorder/format.h"

namespace retake {
namespace {

PictureRules RulesOf(const Flow& flow, const FlowStep& step) {
  PictureRules rules = flow.pictures;
  std::ranges::copy(step.pictures.masked_selectors, std::back_inserter(rules.masked_selectors));
  std::ranges::copy(step.pictures.masked_rectangles, std::back_inserter(rules.masked_rectangles));
  if (step.pictures.exact) rules.exact = step.pictures.exact;
  if (step.pictures.exact == true) rules.color_limit = rules.area_limit = 0;
  if (step.pictures.color_limit) rules.color_limit = step.pictures.color_limit;
  if (step.pictures.area_limit) rules.area_limit = step.pictures.area_limit;
  return rules;
}

v1::Difference& AddDifference(v1::StepResult& result, v1::Outcome outcome, v1::Aspect aspect, std::string summary) {
  result.set_outcome(Worse(result.outcome(), outcome));
  v1::Difference& difference = *result.add_differences();
  difference.set_aspect(aspect);
  difference.set_summary(std::move(summary));
  return difference;
}

class Judge {
 public:
  Judge(const SuiteRun& run, const FlowPlan& plan, const Expectation& expectation, bool keep_all)
      : run_(run), plan_(plan), expectation_(expectation), keep_all_(keep_all) {}

  Attempt Run() && {
    const absl::Status status = RunFlow(plan_, std::bind_front(&Judge::JudgeStep, this));
    if (!status.ok()) attempt_.result.set_error(std::string(status.message()));
    return std::move(attempt_);
  }

 private:
  v1::GoldenSet& proposal() { return *attempt_.result.mutable_flow()->mutable_proposal(); }

  absl::Status JudgeStep(size_t position, const v1::Step& step, Session& session) {
    if (position == 0) NoteEnvironment(session.environment(), step.action().launch().settings());
    const bool written = position < run_.goldens.size();
    v1::StepResult& result = *attempt_.result.add_steps();
    result.set_index(step.index());
    result.set_outcome(v1::OUTCOME_PASSED);
    if (written) result.set_name(run_.flow->steps[position].name);
    if (written) result.set_golden(run_.goldens[position]);
    v1::Step& kept = *result.mutable_step() = WithoutPictureData(step);
    if (kept.action().has_launch()) kept.mutable_action()->mutable_launch()->mutable_settings()->clear_storage_state();

    if (step.has_error()) JudgeError(step.error(), plan_.places[position], result);
    if (!result.golden().empty() && step.has_screenshot() && result.outcome() != v1::OUTCOME_ERROR) {
      const absl::Status judged = JudgePicture(step, RulesOf(*run_.flow, run_.flow->steps[position]), session, result);
      if (!judged.ok()) Fail(judged.message(), plan_.places[position], result);
    }
    JudgeLogs(step, result);
    if (HasGoldenTape(*run_.flow)) JudgeTape(step, result);
    if (result.golden().empty() && step.has_screenshot() && result.outcome() == v1::OUTCOME_PASSED) {
      result.set_outcome(v1::OUTCOME_SKIPPED);
    }
    return absl::OkStatus();
  }

  void NoteEnvironment(const v1::Environment& environment, const v1::Settings& settings) {
    proposal().set_browser(environment.browser());
    *proposal().mutable_fonts() = environment.fonts();
    proposal().set_platform(environment.platform());
    proposal().set_clock(settings.clock());
    proposal().set_settling_version(settings.settling().version());
  }

  void Fail(absl::string_view message, const std::string& place, v1::StepResult& result) {
    AddDifference(result, v1::OUTCOME_ERROR, v1::ASPECT_ERROR, std::string(message));
    if (attempt_.result.error().empty()) attempt_.result.set_error(absl::StrCat(place, ": ", message));
  }

  void Warn(const v1::Step& step, absl::string_view message) {
    attempt_.result.add_warnings(absl::StrCat(run_.name(), ", step ", step.index(), ": ", message));
  }

  // A page that does not allow the action is a difference. Anything else kept the check from doing its job.
  void JudgeError(const v1::StepError& error, const std::string& place, v1::StepResult& result) {
    if (error.kind() == v1::ERROR_KIND_TARGET_NOT_FOUND || error.kind() == v1::ERROR_KIND_ACTION) {
      AddDifference(result, v1::OUTCOME_DIFFERENT, v1::ASPECT_ERROR, error.message());
    } else {
      Fail(error.message(), place, result);
    }
  }

  void JudgeLogs(const v1::Step& step, v1::StepResult& result) {
    std::vector<std::string> unknown;
    for (std::string& line : PageErrors(step, plan_.base_url, run_.flow->ignored_logs)) {
      if (!expectation_.known_errors.contains(line)) unknown.push_back(line);
      proposal().add_known_errors(std::move(line));
    }
    if (!unknown.empty()) {
      AddDifference(result, v1::OUTCOME_DIFFERENT, v1::ASPECT_LOGS, CountOf(unknown.size(), "new error"))
          .mutable_unexpected()
          ->Assign(unknown.begin(), unknown.end());
    }
  }

  void JudgeTape(const v1::Step& step, v1::StepResult& result) {
    for (const v1::Event& event : step.events()) {
      const std::string line = absl::StrCat(event.text(), " (check with --live to record the tape again)");
      if (event.kind() == v1::EVENT_KIND_TAPE_MISS)
        AddDifference(result, v1::OUTCOME_DIFFERENT, v1::ASPECT_NETWORK, line);
      if (event.kind() == v1::EVENT_KIND_TAPE_NEAREST && !std::exchange(warned_of_tape_, true)) Warn(step, line);
    }
  }

  absl::Status JudgePicture(const v1::Step& step, const PictureRules& rules, Session& session, v1::StepResult& result) {
    v1::Golden& golden = *proposal().add_goldens();
    golden.set_picture(result.golden());
    golden.mutable_masked_selectors()->Assign(rules.masked_selectors.begin(), rules.masked_selectors.end());

    const absl::StatusOr<Shot> expected = expectation_.find(result.golden(), rules);
    if (!absl::IsNotFound(expected.status())) RETURN_IF_ERROR(expected.status());
    const std::string& png = step.screenshot().data();
    // The usual case costs neither a decoding nor a look at the page.
    if (expected.ok() && expected->png == png && !keep_all_) return absl::OkStatus();

    // The pictures alone can give a verdict, so it does without a map that cannot be had.
    const v1::ElementMap none;
    v1::ElementMap map = CaptureElementMap(session, step.screenshot()).value_or(none);
    if (!rules.masked_selectors.empty()) {
      ASSIGN_OR_RETURN(const std::vector<v1::Rect> masks,
                       FindMasks(session, step.screenshot(), rules.masked_selectors));
      map.mutable_masks()->Assign(masks.begin(), masks.end());
    }
    Evidence evidence{.actual = {.png = png, .elements = SerializeElementMap(map)}};
    if (expected.ok()) {
      RETURN_IF_ERROR(Compare(*expected, map, step.screenshot(), rules, result, evidence));
    } else {
      AddDifference(result, v1::OUTCOME_NEW, v1::ASPECT_PIXELS, "no golden yet");
    }
    if (keep_all_ || !expected.ok() || !evidence.difference_png.empty()) {
      attempt_.evidence.emplace(step.index(), std::move(evidence));
    }
    return absl::OkStatus();
  }

  absl::Status Compare(const Shot& expected, const v1::ElementMap& map, const v1::Screenshot& screenshot,
                       const PictureRules& rules, v1::StepResult& result, Evidence& evidence) {
    if (expected.png == screenshot.data()) return absl::OkStatus();
    const absl::StatusOr<v1::ElementMap> expected_map = ParseElementMap(expected.elements);
    CompareOptions options{.exact = rules.exact.value_or(expectation_.exact),
                           .actual_masks = {map.masks().begin(), map.masks().end()},
                           .color_limit = rules.color_limit.value_or(0),
                           .area_limit = rules.area_limit.value_or(0),
                           .expected_name = expectation_.folder / result.golden()};
    if (expected_map.ok()) {
      options.masks = FindNewPorts(*expected_map, map, plan_.base_url);
      options.expected_masks = expected.masks_hold
                                   ? std::vector(expected_map->masks().begin(), expected_map->masks().end())
                                   : MasksInCommon(*expected_map, map);
      options.edited = FindEdits(*expected_map, map);
    }
    for (const v1::Rect& rectangle : rules.masked_rectangles) options.masks.push_back(ToPixels(rectangle, screenshot));
    std::vector<v1::Rect> hidden = options.masks;
    std::ranges::copy(options.actual_masks, std::back_inserter(hidden));

    v1::Comparison& comparison = *result.mutable_comparison();
    ASSIGN_OR_RETURN(comparison, CompareImages(expected.png, screenshot.data(), options));
    if (std::ranges::any_of(hidden, std::bind_front(IsNearlyCovered, comparison.actual_size())))
      Warn(result.step(), "a mask hides nearly all of the picture");
    if (comparison.same()) return absl::OkStatus();
    if (expected_map.ok()) {
      Explain(*expected_map, map, hidden, comparison);
    } else {
      attempt_.result.add_warnings(absl::StrCat(options.expected_name, ": its ", kElementMapExtension,
                                                " file is missing or damaged, so no cause can be named"));
    }
    AddDifference(result, v1::OUTCOME_DIFFERENT, v1::ASPECT_PIXELS, SummarizeComparison(comparison));
    evidence.expected_png = expected.png;
    ASSIGN_OR_RETURN(evidence.difference_png, DrawDifference(expected.png, screenshot.data(), options));
    return absl::OkStatus();
  }

  const SuiteRun& run_;
  const FlowPlan& plan_;
  const Expectation& expectation_;
  const bool keep_all_;
  Attempt attempt_;
  bool warned_of_tape_ = false;
};

}  // namespace

Attempt JudgeRun(const SuiteRun& run, const FlowPlan& plan, const Expectation& expectation, bool keep_all) {
  return Judge(run, plan, expectation, keep_all).Run();
}

}  // namespace retake
