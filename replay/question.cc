#include "replay/question.h"

#include <algorithm>
#include <utility>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/text.h"
#include "harness/actions/validate.h"
#include "recorder/request_detail.h"
#include "replay/inspect.h"
#include "replay/take_over.h"

namespace retake {
namespace {

absl::StatusOr<Answer> AskPage(const std::shared_ptr<const Recording>& recording, v1::Action action,
                               Question question) {
  // The replay may be long, so a mistake is named first. A point is checked later, against the page's own viewport.
  v1::Size any_viewport;
  any_viewport.set_width(UINT32_MAX);
  any_viewport.set_height(UINT32_MAX);
  RETURN_IF_ERROR(ValidateAction(action, any_viewport));
  question.session.transcript.clear();
  question.session.on_step_start = nullptr;
  ASSIGN_OR_RETURN(const TakenOver taken, TakeOverAt(recording, {.session = std::move(question.session),
                                                                 .step = question.step,
                                                                 .offline = true,
                                                                 .stop = question.stop}));
  Session& session = *taken.replayed.session;
  const std::stop_callback cancel(question.stop, [&session] { session.Cancel(); });
  action.mutable_settling()->set_disabled(true);
  ASSIGN_OR_RETURN(const v1::Step step, session.Act(action));
  ASSIGN_OR_RETURN(const TokenReplacer tokens, TokenReplacer::For(*recording));
  if (step.has_error()) return absl::FailedPreconditionError(tokens.Replace(step.error().message()));

  Answer answer{.text = tokens.Replace(action.has_evaluate() ? step.result() + "\n" : step.outline()),
                .warnings = DoubtsAbout(taken.replayed.result)};
  for (const v1::Event& event : step.events()) {
    if (event.kind() == v1::EVENT_KIND_TAPE_MISS || event.kind() == v1::EVENT_KIND_TAPE_NEAREST)
      answer.warnings.push_back(event.text());
  }
  for (std::string& warning : answer.warnings) warning = tokens.Replace(warning);
  return answer;
}

absl::StatusOr<Answer> AskTape(const Recording& recording, int64_t number, size_t body_limit) {
  if (number < 1 || number > UINT32_MAX) return absl::InvalidArgumentError("requests are numbered from 1");
  ASSIGN_OR_RETURN(const TokenReplacer tokens, TokenReplacer::For(recording));
  ASSIGN_OR_RETURN(const RequestDetail detail, DetailOfRequest(recording, tokens, number, body_limit));
  return Answer{.text = RequestText(detail), .exchange = detail.exchange};
}

// The step's own text, and the requests that were sent or answered in it, by their numbers.
absl::StatusOr<Answer> TellOfStep(const Recording& recording, const v1::Step& step) {
  std::string requests;
  for (const v1::Exchange& exchange : recording.exchanges()) {
    if (exchange.step() == step.index() ||
        std::ranges::count(step.requests(), exchange.number(), &v1::RequestSummary::number) > 0)
      absl::StrAppend(&requests, "  ", exchange.number(), ". ", Describe(exchange), "\n");
  }
  ASSIGN_OR_RETURN(const TokenReplacer tokens, TokenReplacer::For(recording));
  return Answer{.text = tokens.Replace(absl::StrCat(step.text(), requests.empty() ? "" : "Requests:\n", requests))};
}

}  // namespace

absl::StatusOr<Answer> Ask(const std::shared_ptr<const Recording>& recording, const Question& question) {
  const std::vector<v1::Step>& steps = recording->steps();
  if (question.step && (*question.step < 1 || *question.step > std::ssize(steps))) {
    return absl::InvalidArgumentError(
        absl::StrCat("there is no step ", *question.step, ": the transcript has ", CountOf(steps.size(), "step")));
  }
  if (question.action) return AskPage(recording, *question.action, question);
  if (question.request) return AskTape(*recording, *question.request, question.body_limit);
  if (question.step) return TellOfStep(*recording, steps[*question.step - 1]);
  return Answer{.text = absl::StrJoin(Overview(*recording, Inspect(*recording)), "\n") + "\n"};
}

std::vector<std::string> DoubtsAbout(const v1::RunResult& replay) {
  std::vector<std::string> doubts(replay.warnings().begin(), replay.warnings().end());
  for (const v1::StepResult& step : replay.steps()) {
    if (step.index() != replay.first_difference() || step.differences().empty()) continue;
    doubts.push_back(absl::StrCat("the replay differed from the recording at step ", step.index(), ": ",
                                  step.differences(0).summary()));
  }
  return doubts;
}

}  // namespace retake
