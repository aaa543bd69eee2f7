#include "service/sessions/replays.h"

#include <stop_token>

#include <absl/cleanup/cleanup.h>

#include "replay/question.h"
#include "replay/replay.h"
#include "replay/take_over.h"
#include "service/sessions/picture.h"

namespace retake {
namespace {

// Runs `replay`, and stops it through its options once the caller has gone.
auto UnlessCallerGoes(auto replay, const std::shared_ptr<const Recording>& recording, auto options,
                      const CallerGone& gone) {
  return UntilCallerGoes(gone, [&](const std::stop_token& stop) {
    options.stop = stop;
    return replay(recording, std::move(options));
  });
}

}  // namespace

absl::Status ReplayTranscript(Registry& registry, const v1::ReplayRequest& request, const CallerGone& gone,
                              const std::function<void(const v1::ReplayResponse&)>& report) {
  ASSIGN_OR_RETURN(const auto recording, registry.folder().Open(request.name()));
  ASSIGN_OR_RETURN(Registry::Reservation reservation, registry.Reserve());
  v1::ReplayResponse news;
  news.set_name(reservation.options.transcript.filename());
  {
    const absl::Cleanup release = [&] { registry.Release(std::move(reservation)); };
    ReplayOptions options{.session = reservation.options,
                          .live = request.live(),
                          .base_url = request.base_url(),
                          .exact = request.exact(),
                          .stop_at_difference = request.stop_at_difference()};
    options.session.network.live_globs.assign(request.live_globs().begin(), request.live_globs().end());
    options.session.network.ignored_writes.assign(request.ignored_writes().begin(), request.ignored_writes().end());
    options.session.given_secrets.assign(request.secrets().begin(), request.secrets().end());
    options.on_step = [&](const v1::StepResult& result, const StepPictures&) {
      *news.mutable_step() = result;
      report(news);
    };
    ASSIGN_OR_RETURN(Replayed replayed, UnlessCallerGoes(Replay, recording, std::move(options), gone));
    RETURN_IF_ERROR(replayed.session->Finish());
    replayed.result.clear_steps();
    *news.mutable_run() = std::move(replayed.result);
  }
  report(news);
  return absl::OkStatus();
}

absl::StatusOr<v1::InspectResponse> InspectTranscript(Registry& registry, const v1::InspectRequest& request,
                                                      const CallerGone& gone) {
  ASSIGN_OR_RETURN(const auto recording, registry.folder().Open(request.name()));
  Question question;
  if (request.step() != 0) question.step = request.step();
  if (request.has_request()) question.request = request.request();
  if (request.has_evaluate()) *question.action.emplace().mutable_evaluate() = request.evaluate();
  if (request.has_outline()) *question.action.emplace().mutable_outline() = request.outline();
  Registry::Reservation reservation;
  if (question.action) {
    ASSIGN_OR_RETURN(reservation, registry.Reserve());
    question.session = reservation.options;
    question.session.given_secrets.assign(request.secrets().begin(), request.secrets().end());
  }
  ASSIGN_OR_RETURN(const Answer answer, UnlessCallerGoes(Ask, recording, std::move(question), gone));
  v1::InspectResponse response;
  response.set_text(answer.text);
  response.mutable_warnings()->Assign(answer.warnings.begin(), answer.warnings.end());
  if (answer.exchange) *response.mutable_exchange() = *answer.exchange;
  return response;
}

absl::StatusOr<v1::TakeOverResponse> TakeOver(Registry& registry, const v1::TakeOverRequest& request,
                                              const CallerGone& gone) {
  RETURN_IF_ERROR(ValidatePictureOptions(request.picture()));
  ASSIGN_OR_RETURN(const auto recording, registry.folder().Open(request.name()));
  ASSIGN_OR_RETURN(Registry::Reservation reservation, registry.Reserve());
  absl::Cleanup release = [&] { registry.Release(std::move(reservation)); };
  TakeOverOptions options{.session = reservation.options, .live = request.live(), .offline = request.offline()};
  options.session.given_secrets.assign(request.secrets().begin(), request.secrets().end());
  if (request.step() != 0) options.step = request.step();
  ASSIGN_OR_RETURN(TakenOver taken, UnlessCallerGoes(TakeOverAt, recording, std::move(options), gone));
  std::move(release).Cancel();

  v1::TakeOverResponse response;
  v1::Step& step = *response.mutable_step() = std::move(taken.step);
  response.set_session_id(
      registry.Adopt(std::move(reservation), std::move(taken.replayed.session), step.viewport())->id());
  v1::RunResult& run = *response.mutable_run() = std::move(taken.replayed.result);
  google::protobuf::RepeatedPtrField<v1::StepResult> verdicts;
  verdicts.Swap(run.mutable_steps());
  for (v1::StepResult& verdict : verdicts) {
    if (verdict.index() == run.first_difference()) *run.add_steps() = std::move(verdict);
  }
  PreparePicture(request.picture(), step, run.ByteSizeLong());
  return response;
}

}  // namespace retake
