#include <utility>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "base/text.h"
#include "flow/resolve.h"
#include "harness/actions/table.h"
#include "replay/minimize.h"
#include "replay/question.h"
#include "replay/shake/shake.h"
#include "service/mcp/operations.h"
#include "service/sessions/replays.h"
#include "service/sessions/shakes.h"

namespace retake::mcp {

absl::StatusOr<JsonObject> TakeOverRecording(const OperationCall& call) {
  v1::TakeOverRequest request;
  ASSIGN_OR_RETURN(*request.mutable_name(), call.RecordingName());
  request.set_step(call.Number("step"));
  request.set_live(call.arguments["live"].boolean());
  request.set_offline(call.arguments["offline"].boolean());
  request.mutable_picture()->set_omit_data(true);
  ASSIGN_OR_RETURN(const std::vector<std::string> secrets, call.Secrets());
  request.mutable_secrets()->Assign(secrets.begin(), secrets.end());
  ASSIGN_OR_RETURN(const v1::TakeOverResponse taken, TakeOver(call.registry, request, call.gone));
  std::string preface = absl::StrCat("The page is as step ", taken.step().index(),
                                     " left it. Go on with browser_action.\nRecording: ", taken.session_id(), "\n");
  for (const std::string& doubt : DoubtsAbout(taken.run())) absl::StrAppend(&preface, "[Warning] ", doubt, "\n");
  return call.browser.Adopt(taken.session_id(), preface);
}

absl::StatusOr<JsonObject> MinimizeRecording(const OperationCall& call) {
  ASSIGN_OR_RETURN(const auto recording, call.OpenRecording());
  ASSIGN_OR_RETURN(Registry::Reservation reservation, call.registry.Reserve());
  const std::string name = reservation.id;
  MinimizeOptions options{.log = call.arguments["text"].text(),
                          .session = reservation.options,
                          .live = call.arguments["live"].boolean(),
                          .tape = reservation.options.transcript};
  const absl::Cleanup release = [&] { call.registry.Release(std::move(reservation)); };
  options.session.on_step_start = nullptr;
  ASSIGN_OR_RETURN(options.session.given_secrets, call.Secrets());
  ASSIGN_OR_RETURN(const Minimized result, UntilCallerGoes(call.gone, [&](const std::stop_token& stop) {
                     options.stop = stop;
                     return Minimize(recording, options);
                   }));

  std::string text = absl::StrCat("It takes ", CountOf(result.steps.size(), "step"), " to get: ", result.failure, "\n");
  for (size_t index = 0; index < result.steps.size(); ++index) {
    const FlowStep& step = result.flow.steps[index];
    absl::StrAppendFormat(&text, "%5d  %s\n", result.steps[index],
                          Describe(ResolveAction(result.flow, step, "", step.secret_variable)));
  }
  absl::StrAppend(&text, "Recording: ", name,
                  "\nIt has only these steps. Give it to save_flow to keep them as a test.\n");
  std::vector<std::string> warnings;
  if (result.inconclusive > 0)
    warnings.push_back(CountOf(result.inconclusive, "trial") + " missed the tape. With live, fewer steps may do.");
  return TextAnswer(text, warnings);
}

absl::StatusOr<JsonObject> FindRaces(const OperationCall& call) {
  // Clients commonly give a tool a minute, and the findings take a while to write.
  constexpr uint32_t kBudgetMs = 30'000;
  v1::ShakeRequest request;
  ASSIGN_OR_RETURN(*request.mutable_name(), call.RecordingName());
  request.set_faults(call.arguments["faults"].boolean());
  request.set_budget_ms(kBudgetMs);
  ASSIGN_OR_RETURN(const v1::ShakeResponse shaken, ShakeTranscript(call.registry, request, call.gone));
  std::string text = absl::StrCat(CountOf(shaken.races_size(), "finding"), "; ", Describe(shaken.coverage()), ".\n");
  for (const v1::Race& race : shaken.races()) {
    absl::StrAppend(&text, "\n", race.sentence(), "\nRecording: ", race.name(),
                    "\nThis flow fails until it is mended:\n", race.flow());
  }
  return TextAnswer(text);
}

}  // namespace retake::mcp
