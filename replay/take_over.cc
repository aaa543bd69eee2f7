#include "replay/take_over.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "harness/network/tape_recorder.h"

namespace retake {
namespace {

bool LeavesBrowserOpen(const v1::Step& step) { return !step.action().has_close() && !step.error().session_closed(); }

absl::StatusOr<uint32_t> StepToTakeOver(const std::vector<v1::Step>& steps, std::optional<int64_t> wanted) {
  if (!wanted) {
    const auto last = std::find_if(steps.rbegin(), steps.rend(), LeavesBrowserOpen);
    if (last == steps.rend()) return absl::FailedPreconditionError("no step of the transcript left a browser open");
    return steps.rend() - last;
  }
  if (*wanted < 1 || *wanted > std::ssize(steps)) {
    return absl::InvalidArgumentError(
        absl::StrCat("there is no step ", *wanted, ": the transcript has ", CountOf(steps.size(), "step")));
  }
  if (LeavesBrowserOpen(steps[*wanted - 1])) return *wanted;
  return absl::FailedPreconditionError(
      absl::StrCat("step ", *wanted, " left no browser open: take over at an earlier one"));
}

void WarnOfHiddenCookies(const Recording& recording, bool was_on_tape, v1::RunResult& result) {
  const auto began_with_one = [](const v1::Step& step) {
    return std::ranges::any_of(step.action().launch().settings().storage_state().cookies(), &v1::Cookie::http_only);
  };
  const auto set_one = [](const v1::Exchange& exchange) {
    return std::ranges::any_of(exchange.response_headers(), IsHiddenCookie, &v1::HttpHeader::value);
  };
  if (std::ranges::any_of(recording.steps(), began_with_one)) {
    result.add_warnings("the run began with HttpOnly cookies, which no transcript keeps; the site may ask for a login");
  } else if (was_on_tape && std::ranges::any_of(recording.exchanges(), set_one)) {
    result.add_warnings("the tape lacks the site's HttpOnly cookies; to be logged in, take over with --live");
  }
}

}  // namespace

absl::StatusOr<TakenOver> TakeOverAt(const std::shared_ptr<const Recording>& recording, TakeOverOptions options) {
  if (options.live && options.offline) return absl::InvalidArgumentError("live and offline exclude each other");
  const bool leaves_tape = !options.live && !options.offline;
  ReplayOptions replay{.session = std::move(options.session), .live = options.live, .stop = options.stop};
  ASSIGN_OR_RETURN(replay.last_step, StepToTakeOver(recording->steps(), options.step));
  replay.hurries = true;
  replay.session.network.may_go_live = leaves_tape;

  TakenOver taken;
  replay.on_step = [&](const v1::StepResult& result, const StepPictures& pictures) {
    taken.step = result.step();
    if (!pictures.actual.empty()) taken.step.mutable_screenshot()->set_data(std::string(pictures.actual));
  };
  ASSIGN_OR_RETURN(taken.replayed, Replay(recording, std::move(replay)));
  if (!taken.replayed.session->is_open()) {
    return absl::FailedPreconditionError(
        absl::StrCat("the replay lost its browser at step ", taken.step.index(), ": ", taken.step.error().message()));
  }
  if (leaves_tape) taken.replayed.session->ReachLiveServers();
  if (!options.offline) WarnOfHiddenCookies(*recording, leaves_tape, taken.replayed.result);
  return taken;
}

}  // namespace retake
