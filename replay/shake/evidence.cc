#include "replay/shake/evidence.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "base/files.h"
#include "base/text.h"
#include "compare/compare.h"
#include "flow/writer.h"
#include "harness/actions/table.h"
#include "recorder/format.h"
#include "recorder/sharing.h"
#include "replay/recorded_flow.h"

namespace retake::shake {
namespace {

constexpr size_t kMaxGuesses = 4;
constexpr size_t kMaxLinesShown = 12;

v1::Expect ExpectationOf(const Statement& statement, bool present) {
  v1::Expect expect;
  v1::Target& target = *expect.mutable_target();
  target.set_exact(true);
  if (statement.name.empty()) {
    target.set_text(statement.text);
  } else {
    target.set_role(statement.role);
    target.set_name(statement.name);
  }
  if (!present) expect.set_hidden(true);
  return expect;
}

// Expectations that may tell the page in order from the shaken one, the plainest first.
std::vector<v1::Expect> Guesses(const Contrast& contrast) {
  std::vector<v1::Expect> guesses;
  std::string in_order = "*";
  for (const bool present : {true, false}) {
    size_t count = 0;
    for (const Statement& statement : present ? contrast.missing : contrast.unexpected) {
      if (statement.words().empty() || ++count > kMaxGuesses) continue;
      const v1::Expect plain = ExpectationOf(statement, present);
      guesses.push_back(plain);
      // The same text may stand elsewhere too, as on a button. An element without a name goes by its text.
      if (statement.name.empty() && statement.role != "text" && statement.role != "generic") {
        guesses.push_back(ExpectationOf({.role = statement.role, .name = statement.text}, present));
      }
      if (!present) continue;
      absl::StrAppend(&in_order, statement.words(), "*");
      if (statement.name.empty()) continue;
      const auto has_state = [&](const char* state) { return statement.states.find(state) != std::string::npos; };
      guesses.emplace_back(plain).set_value(statement.text);
      guesses.emplace_back(plain).set_enabled(!has_state("[disabled"));
      guesses.emplace_back(plain).set_checked(has_state("[checked") || has_state("[pressed"));
    }
  }
  v1::Expect& whole = guesses.emplace_back();
  whole.mutable_target()->set_selector("body");
  whole.set_has_text(in_order);
  return guesses;
}

// The first guess that holds in order and fails under the schedule.
absl::StatusOr<std::optional<v1::Expect>> FindExpectation(Rig& rig, const Judge& judge, const Verdict& bug,
                                                          const Contrast& contrast) {
  if (contrast.empty() || bug.symptom.kind == Symptom::kFailsExpectation) return std::nullopt;
  std::vector<v1::Expect> guesses = Guesses(contrast);
  for (const Schedule* schedule : {static_cast<const Schedule*>(nullptr), &bug.schedule}) {
    Script script = judge.Showing(bug.symptom, schedule);
    const size_t first = script.size();
    for (const v1::Expect& guess : guesses) {
      Move& move = script.emplace_back(Move{.position = bug.symptom.position, .added = true, .reads = false});
      (*move.action.mutable_expect() = guess).set_limit_ms(16);
    }
    ASSIGN_OR_RETURN(const Trial trial, rig.Run(script));
    std::vector<v1::Expect> kept;
    for (size_t at = first; at < trial.size(); ++at) {
      if (trial[at].step.has_error() == (schedule != nullptr)) kept.push_back(guesses[at - first]);
    }
    guesses = std::move(kept);
  }
  return guesses.empty() ? std::nullopt : std::optional(guesses.front());
}

Flow FlowFor(Flow flow, const Script& script, const Verdict& bug, const std::optional<v1::Expect>& expectation) {
  const std::vector<FlowStep> all = std::exchange(flow.steps, {});
  for (const Move& move : script) {
    FlowStep step = move.added ? FlowStep{move.action} : all[move.position];
    if (move.added) step.pictures.compare = false;
    flow.steps.push_back(std::move(step));
  }
  const size_t start = MockedMove(script, bug.schedule);
  v1::Action mocked = script[start].action;
  PutMockFirst(MocksOf(mocked)[0], start == 0 ? *flow.settings.mutable_mocks() : MocksOf(flow.steps[start].action));
  if (expectation) *flow.steps.emplace_back().action.mutable_expect() = *expectation;
  for (FlowStep& step : std::exchange(flow.steps, {}))
    std::ranges::move(WithSecretVariables(std::move(step)), std::back_inserter(flow.steps));
  return flow;
}

// The file would hold them in clear. Says whether there were any.
bool DropLogins(Flow& flow) {
  std::vector<v1::Settings*> all{&flow.settings};
  for (FlowStep& step : flow.steps) {
    if (step.action.launch().has_settings()) all.push_back(step.action.mutable_launch()->mutable_settings());
  }
  bool had_any = false;
  for (v1::Settings* settings : all) {
    had_any = had_any || settings->has_storage_state() || !settings->extra_headers().empty();
    settings->clear_storage_state();
    settings->clear_extra_headers();
  }
  return had_any;
}

void AddLines(const Reading& reading, google::protobuf::RepeatedPtrField<std::string>& lines) {
  for (size_t at = 0; at < std::min(reading.size(), kMaxLinesShown); ++at) lines.Add(reading[at].line());
}

// The answers from the step of the schedule's own on.
void AddOrder(const Trial& trial, const Schedule& schedule, const char* heading,
              google::protobuf::RepeatedPtrField<std::string>& lines) {
  const std::vector<Answer> answers = AnswersOf(trial);
  size_t count = 0;
  for (const Answer& answer : answers) {
    if (answer.position < schedule.answer.position || answer.position > schedule.lands || ++count > kMaxLinesShown)
      continue;
    const v1::RequestSummary& request = answer.request;
    lines.Add(absl::StrCat(heading, count, ". ", request.method(), " ", Shorten(answer.address, 200), " → ",
                           request.status() == 0 ? request.failure() : absl::StrCat(request.status())));
  }
}

absl::Status WritePictures(const Seen& ordered, const Seen& shaken, const std::filesystem::path& stem,
                           v1::StepResult& result) {
  const std::string& expected = ordered.step.screenshot().data();
  const std::string& actual = shaken.step.screenshot().data();
  if (expected.empty() || actual.empty()) return absl::OkStatus();
  const auto keep = [&](const std::string& picture, const char* ending, std::string* path) {
    *path = stem.filename().string() + ending;
    return WriteFile(stem.parent_path() / *path, picture);
  };
  RETURN_IF_ERROR(keep(expected, ".in-order.png", result.mutable_expected_path()));
  RETURN_IF_ERROR(keep(actual, ".shaken.png", result.mutable_actual_path()));
  if (expected == actual) return absl::OkStatus();
  ASSIGN_OR_RETURN(*result.mutable_comparison(), CompareImages(expected, actual, {.exact = true}));
  v1::Difference& pixels = *result.add_differences();
  pixels.set_aspect(v1::ASPECT_PIXELS);
  pixels.set_summary("The page in order, and shaken");
  ASSIGN_OR_RETURN(const std::string difference, DrawDifference(expected, actual, {.exact = true}));
  return keep(difference, ".difference.png", result.mutable_difference_path());
}

}  // namespace

std::string SentenceOf(const Verdict& bug, const Trial& ordered) {
  const Schedule& schedule = bug.schedule;
  std::string cause = schedule.kind == Schedule::kServerError ? "was answered with a 500" : "lost its connection";
  if (bug.overtaker) {
    cause = "arrived after " + bug.overtaker->Label();
  } else if (schedule.kind == Schedule::kAfterAction) {
    cause = absl::StrCat("arrived after ", Describe(ordered[schedule.lands].step.action()), " (step ",
                         schedule.lands + 1, ")");
  } else if (schedule.kind == Schedule::kLastInStep) {
    cause = "arrived last in its step";
  }
  return absl::StrCat(schedule.answer.Label(), " ", cause, ": ", bug.symptom.sentence);
}

absl::StatusOr<v1::RunResult> WriteEvidence(Rig& rig, const Judge& judge, const Verdict& bug, Flow flow,
                                            const std::filesystem::path& stem) {
  const std::filesystem::path transcript = stem.string() + ".retake";
  const Script script = judge.Showing(bug.symptom, &bug.schedule);
  ASSIGN_OR_RETURN(const TemporaryFolder scratch, TemporaryFolder::Create("retake-shake"));
  ASSIGN_OR_RETURN(const Trial ordered,
                   rig.Run(judge.Showing(bug.symptom, nullptr), nullptr, scratch.path() / "in-order"));
  ASSIGN_OR_RETURN(const Trial shaken, rig.Run(script, nullptr, transcript));
  const Reading& in_order = ordered.back().reading;
  // Under a fault, a sound page need not say what it says in order.
  const Contrast contrast = bug.symptom.contrast.empty() && !bug.schedule.is_fault()
                                ? ContrastOf(in_order, shaken.back().reading, in_order)
                                : bug.symptom.contrast;
  std::optional<v1::Expect> expectation;
  if (bug.symptom.kind == Symptom::kIsBlank) {
    expectation.emplace().mutable_target()->set_selector("//body/descendant-or-self::*[text()[normalize-space()]]");
  } else {
    ASSIGN_OR_RETURN(expectation, FindExpectation(rig, judge, bug, contrast));
  }

  v1::RunResult run;
  const std::string sentence = SentenceOf(bug, judge.ordered());
  run.set_outcome(v1::OUTCOME_DIFFERENT);
  run.set_transcript_path(transcript.filename());
  run.set_first_difference(shaken.back().step.index());
  run.mutable_finding()->set_sentence(sentence);
  run.mutable_finding()->set_flow_path(stem.filename().string() + ".yaml");
  v1::StepResult& result = *run.add_steps();
  result.set_index(shaken.back().step.index());
  result.set_outcome(v1::OUTCOME_DIFFERENT);
  *result.mutable_step() = WithoutPictureData(shaken.back().step);
  v1::Difference& said = *result.add_differences();
  said.set_aspect(contrast.empty() ? v1::ASPECT_ERROR : v1::ASPECT_OUTLINE);
  said.set_summary(sentence);
  AddLines(contrast.missing, *said.mutable_missing());
  AddLines(contrast.unexpected, *said.mutable_unexpected());
  v1::Difference& order = *result.add_differences();
  order.set_aspect(v1::ASPECT_NETWORK);
  order.set_summary("The answers, as the page got them");
  AddOrder(ordered, bug.schedule, "in order: ", *order.mutable_missing());
  AddOrder(shaken, bug.schedule, "shaken: ", *order.mutable_unexpected());
  RETURN_IF_ERROR(WritePictures(ordered.back(), shaken.back(), stem, result));

  // All of it is made to be shared.
  ASSIGN_OR_RETURN(const auto kept, Recording::Open(transcript));
  ASSIGN_OR_RETURN(const TokenReplacer tokens, TokenReplacer::For(*kept));
  RETURN_IF_ERROR(ReplaceTokensInFile(transcript, tokens));
  tokens.ReplaceIn(run);
  flow = FlowFor(std::move(flow), script, bug, expectation);
  flow.comment = run.finding().sentence();
  if (bug.symptom.kind == Symptom::kThrows) flow.comment += "\n`retake check` fails on that error until it is mended.";
  if (DropLogins(flow)) flow.comment += "\nGive it the `storage_state` and the `headers` of the run again.";
  for (v1::Mock& mock : *flow.settings.mutable_mocks()) tokens.ReplaceIn(mock);
  for (FlowStep& step : flow.steps) tokens.ReplaceIn(step.action);
  RETURN_IF_ERROR(WriteFlow(std::move(flow), stem.string() + ".yaml"));
  return run;
}

}  // namespace retake::shake
