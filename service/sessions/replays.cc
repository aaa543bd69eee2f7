#include "service/sessions/replays.h"

#include <future>
#include <ranges>
#include <stop_token>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "replay/replay.h"
#include "service/sessions/picture.h"

namespace retake {
namespace {

absl::StatusOr<Replayed> ReplayUnlessGone(const std::shared_ptr<const Recording>& recording, ReplayOptions options,
                                          const CallerGone& gone) {
  std::stop_source stop;
  options.stop = stop.get_token();
  auto replayed = std::async(std::launch::async, [&] { return Replay(recording, std::move(options)); });
  while (replayed.wait_for(kCallerCheckInterval) != std::future_status::ready) {
    if (gone()) stop.request_stop();
  }
  return replayed.get();
}

bool LeavesBrowserOpen(const v1::Step& step) { return !step.action().has_close() && !step.error().session_closed(); }

// `wanted` is zero for the last step that can be taken over.
absl::StatusOr<uint32_t> StepToTakeOver(const Recording& recording, uint32_t wanted) {
  for (const v1::Step& step : std::views::reverse(recording.steps())) {
    if (wanted != 0 && step.index() != wanted) continue;
    if (LeavesBrowserOpen(step)) return step.index();
    if (wanted != 0) return absl::FailedPreconditionError(absl::StrCat("step ", wanted, " left no browser open"));
  }
  if (wanted == 0) return absl::FailedPreconditionError("no step of the transcript left a browser open");
  return absl::InvalidArgumentError(
      absl::StrCat("there is no step ", wanted, ": the transcript has ", CountOf(recording.steps().size(), "step")));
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
    options.on_step = [&](const v1::StepResult& result, absl::string_view, absl::string_view) {
      *news.mutable_step() = result;
      report(news);
    };
    ASSIGN_OR_RETURN(Replayed replayed, ReplayUnlessGone(recording, std::move(options), gone));
    RETURN_IF_ERROR(replayed.session->Finish());
    replayed.result.clear_steps();
    *news.mutable_run() = std::move(replayed.result);
  }
  report(news);
  return absl::OkStatus();
}

absl::StatusOr<v1::TakeOverResponse> TakeOver(Registry& registry, const v1::TakeOverRequest& request,
                                              const CallerGone& gone) {
  RETURN_IF_ERROR(ValidatePictureOptions(request.picture()));
  if (request.live() && request.offline()) return absl::InvalidArgumentError("live and offline exclude each other");
  ASSIGN_OR_RETURN(const auto recording, registry.folder().Open(request.name()));
  ASSIGN_OR_RETURN(const uint32_t last_step, StepToTakeOver(*recording, request.step()));
  ASSIGN_OR_RETURN(Registry::Reservation reservation, registry.Reserve());
  absl::Cleanup release = [&] { registry.Release(std::move(reservation)); };

  v1::TakeOverResponse response;
  v1::Step& step = *response.mutable_step();
  const bool leaves_tape = !request.live() && !request.offline();
  ReplayOptions options{.session = reservation.options, .live = request.live(), .last_step = last_step};
  options.session.network.may_go_live = leaves_tape;
  options.on_step = [&](const v1::StepResult& result, absl::string_view, absl::string_view picture) {
    step = result.step();
    if (!picture.empty()) step.mutable_screenshot()->set_data(std::string(picture));
  };
  ASSIGN_OR_RETURN(Replayed replayed, ReplayUnlessGone(recording, std::move(options), gone));
  if (!replayed.session->is_open()) {
    return absl::FailedPreconditionError(
        absl::StrCat("the replay lost its browser at step ", step.index(), ": ", step.error().message()));
  }
  if (leaves_tape) replayed.session->ReachLiveServers();

  std::move(release).Cancel();
  response.set_session_id(registry.Adopt(std::move(reservation), std::move(replayed.session), step.viewport())->id());
  v1::RunResult& run = *response.mutable_run() = std::move(replayed.result);
  google::protobuf::RepeatedPtrField<v1::StepResult> verdicts;
  verdicts.Swap(run.mutable_steps());
  for (v1::StepResult& verdict : verdicts) {
    if (verdict.index() == run.first_difference()) *run.add_steps() = std::move(verdict);
  }
  PreparePicture(request.picture(), step, run.ByteSizeLong());
  return response;
}

}  // namespace retake
