#include "check/judge.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "check/explain/map.h"
#include "check/explain/masks.h"
#include "check/line_judge.h"
#include "check/outline_judge.h"
#include "check/summary.h"
#include "check/tape.h"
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

// Every run of a suite may have the same large fixtures, and a transcript has them.
void DropMockBodies(v1::Action& action) {
  if (!action.has_launch() && !action.has_network()) return;
  auto& mocks = action.has_launch() ? *action.mutable_launch()->mutable_settings()->mutable_mocks()
                                    : *action.mutable_network()->mutable_mocks();
  for (v1::Mock& mock : mocks) mock.clear_body();
}

class RunJudge {
 public:
  RunJudge(const SuiteRun& run, const FlowPlan& plan, const Reference& reference, bool keep_all)
      : run_(run),
        plan_(plan),
        reference_(reference),
        keep_all_(keep_all),
        pictures_(reference, plan.base_url, attempt_.result) {}

  Attempt Run() && {
    attempt_.result.set_name(run_.name());
    absl::Status status = RunFlow(plan_, std::bind_front(&RunJudge::JudgeStep, this));
    if (!attempt_.result.steps().empty()) status.Update(JudgeLines());
    if (!status.ok()) attempt_.result.set_error(std::string(status.message()));
    return std::move(attempt_);
  }

 private:
  absl::Status JudgeStep(size_t position, const v1::Step& step, Session& session) {
    if (position == 0) NoteEnvironment(session.environment(), step.action().launch().settings());
    v1::StepResult& result = *attempt_.result.add_steps();
    result.set_index(step.index());
    result.set_outcome(v1::OUTCOME_PASSED);
    if (position < run_.goldens.size()) {
      result.set_name(run_.flow->steps[position].name);
      result.set_golden(run_.goldens[position]);
      result.set_outline_golden(run_.outlines[position]);
      result.set_key(run_.keys[position]);
    }
    *result.mutable_step() = WithoutPictureData(step);
    DropMockBodies(*result.mutable_step()->mutable_action());
    const std::string& place = plan_.places[position];
    if (step.has_error()) return JudgeError(step.error(), position, result);

    if (position < run_.flow->steps.size())
      DropUnsteadyTexts(RulesOf(*run_.flow, run_.flow->steps[position]), session, *result.mutable_step());
    if (step.too_many_errors()) Fail("the page logged too many different errors to compare", place, result);
    if (result.golden().empty()) {
      if (step.has_screenshot() && result.outcome() == v1::OUTCOME_PASSED && result.outline_golden().empty() &&
          !step.action().has_expect())
        result.set_outcome(v1::OUTCOME_SKIPPED);
    } else if (step.screenshot().premature()) {
      Fail("the page was still waiting for a style or a script, so its picture shows nothing to compare", place,
           result);
    } else {
      const auto evidence =
          pictures_.Judge(step, RulesOf(*run_.flow, run_.flow->steps[position]), session, keep_all_, result);
      if (!evidence.ok()) Fail(evidence.status().message(), place, result);
      if (evidence.ok() && *evidence) attempt_.evidence.emplace(step.index(), **evidence);
    }
    // The flow's steps may have other numbers than the tape's, so only its end tells what was never sent.
    if (position + 1 == plan_.actions.size() && HasGoldenTape(*run_.flow) &&
        attempt_.result.flow().proposal().clock() == v1::CLOCK_VIRTUAL) {
      unsent_writes_ = session.TakeUnsentWrites(UINT32_MAX);
    }
    return absl::OkStatus();
  }

  // A brief text is not compared under a mask, or on the real clock, where its time on screen varies.
  void DropUnsteadyTexts(const PictureRules& rules, Session& session, v1::Step& step) const {
    const auto is_text = [](const v1::Event& event) { return event.kind() == v1::EVENT_KIND_SHOWN_BRIEFLY; };
    if (std::ranges::none_of(step.events(), is_text)) return;
    std::vector<v1::Rect> masks;
    if (!rules.masked_selectors.empty())
      masks = FindMasks(session, step.screenshot(), rules.masked_selectors).value_or(masks);
    for (const v1::Rect& rectangle : rules.masked_rectangles) masks.push_back(ToPixels(rectangle, step.screenshot()));
    const auto is_unsteady = [&](const v1::Event& event) {
      const auto hides = std::bind_front(IsMostlyUnder, ToPixels(event.box(), step.screenshot()));
      return is_text(event) &&
             (attempt_.result.flow().proposal().clock() == v1::CLOCK_REAL || std::ranges::any_of(masks, hides));
    };
    auto& events = *step.mutable_events();
    events.erase(std::remove_if(events.begin(), events.end(), is_unsteady), events.end());
  }

  void NoteEnvironment(const v1::Environment& environment, const v1::Settings& settings) {
    v1::GoldenSet& proposal = *attempt_.result.mutable_flow()->mutable_proposal();
    proposal.set_browser(environment.browser());
    *proposal.mutable_fonts() = environment.fonts();
    proposal.set_platform(environment.platform());
    proposal.set_clock(settings.clock());
    proposal.set_settling_version(settings.settling().version());
  }

  void Fail(absl::string_view message, const std::string& place, v1::StepResult& result) {
    AddDifference(result, v1::OUTCOME_ERROR, v1::ASPECT_ERROR, std::string(message));
    if (attempt_.result.error().empty()) attempt_.result.set_error(absl::StrCat(place, ": ", message));
  }

  // A page that does not allow the action is a difference. Anything else kept the check from doing its job.
  absl::Status JudgeError(const v1::StepError& error, size_t position, v1::StepResult& result) {
    if (error.kind() == v1::ERROR_KIND_TARGET_NOT_FOUND || error.kind() == v1::ERROR_KIND_ACTION ||
        error.kind() == v1::ERROR_KIND_EXPECTATION) {
      AddDifference(result, v1::OUTCOME_DIFFERENT, v1::ASPECT_ERROR, error.message());
    } else {
      Fail(error.message(), plan_.places[position], result);
    }
    const auto is_step = [](const v1::Action& action) { return !action.has_close(); };
    if (const size_t rest =
            std::count_if(plan_.actions.begin() + static_cast<ptrdiff_t>(position) + 1, plan_.actions.end(), is_step);
        rest > 0) {
      WarnOfStep(attempt_.result, result.index(),
                 absl::StrCat("it failed, so the check left out the ", CountOf(rest, "step"), " after it"));
    }
    return absl::CancelledError("an action failed");
  }

  // This waits for the whole transcript, since a later request may show that a text in an earlier line is a token.
  absl::Status JudgeLines() {
    auto& steps = *attempt_.result.mutable_steps();
    ASSIGN_OR_RETURN(const auto recording, Recording::Open(plan_.session.transcript));
    ASSIGN_OR_RETURN(attempt_.tokens, TokenReplacer::For(*recording));
    const TokenReplacer& tokens = attempt_.tokens;
    LineJudge lines(*run_.flow, plan_.base_url, reference_.set, tokens, attempt_.result);
    for (v1::StepResult& step : steps) {
      if (!step.outline_golden().empty() && !step.step().has_error()) RETURN_IF_ERROR(JudgeOutlineOf(step));
      lines.Judge(step);
    }
    const auto last =
        std::find_if(steps.rbegin(), steps.rend(), [](const auto& step) { return !step.step().action().has_close(); });
    lines.JudgeUnsentWrites(unsent_writes_, *last);

    tokens.ReplaceIn(attempt_.result);
    return absl::OkStatus();
  }

  absl::Status JudgeOutlineOf(v1::StepResult& step) {
    attempt_.result.mutable_flow()->mutable_proposal()->add_outlines(step.outline_golden());
    const absl::StatusOr<std::string> expected = reference_.find_outline(step.outline_golden());
    if (!absl::IsNotFound(expected.status())) RETURN_IF_ERROR(expected.status());
    const std::string outline = WithoutAddress(attempt_.tokens.Replace(step.step().outline()), plan_.base_url);
    attempt_.outlines[step.outline_golden()] =
        JudgeOutline(expected.ok() ? std::optional(*expected) : std::nullopt, outline, step);
    return absl::OkStatus();
  }

  const SuiteRun& run_;
  const FlowPlan& plan_;
  const Reference& reference_;
  const bool keep_all_;
  Attempt attempt_;
  PictureJudge pictures_;
  std::vector<std::string> unsent_writes_;
};

}  // namespace

Attempt JudgeRun(const SuiteRun& run, const FlowPlan& plan, const Reference& reference, bool keep_all) {
  return RunJudge(run, plan, reference, keep_all).Run();
}

}  // namespace retake
