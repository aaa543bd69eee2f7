#include "replay/shake/trial.h"

#include "base/json.h"
#include "harness/session/session.h"
#include "recorder/action_fields.h"
#include "replay/replay.h"

namespace retake::shake {
namespace {

// A spinner often has no role, and so no place in the outline.
constexpr char kFocusAndSpinners[] = R"([
  document.activeElement && document.activeElement !== document.body ? selectorFor(document.activeElement) : '',
  document.getAnimations().some((animation) => animation.playState === 'running' &&
    animation.effect.getComputedTiming().endTime === Infinity && animation.effect.target?.checkVisibility({opacityProperty: true}))
])";

absl::Status Read(Session& session, Seen& seen) {
  ASSIGN_OR_RETURN(const Outline outline, session.ReadOutline());
  seen.reading = ReadingOf(outline);
  ASSIGN_OR_RETURN(const std::vector<FrameReading> frames, session.ReadFrames(kFocusAndSpinners));
  for (const FrameReading& frame : frames) {
    const std::vector<Json> facts = Json::Parse(frame.json).value_or(Json()).items();
    if (facts.size() != 2) continue;
    seen.focus += facts[0].text();
    if (facts[1].boolean()) seen.reading.push_back({.role = "progressbar", .name = "an endless animation"});
  }
  return absl::OkStatus();
}

}  // namespace

Rig::Rig(std::shared_ptr<const Recording> recording, SessionOptions session, std::stop_token stop)
    : recording_(std::move(recording)), session_(std::move(session)), stop_(std::move(stop)) {
  session_.pool = &pool_;
  session_.network = {.tape = recording_,
                      .ignored_writes = session_.network.ignored_writes,
                      .allow_local_schemes = session_.network.allow_local_schemes};
}

absl::StatusOr<Trial> Rig::Run(const Script& script, const std::function<bool(const Trial&)>& goes_on,
                               const std::filesystem::path& transcript) {
  SessionOptions options = session_;
  options.transcript = transcript;
  Session session(std::move(options));
  const std::stop_callback cancel(stop_, [&] { session.Cancel(); });
  Trial trial;
  for (const Move& move : script) {
    if (!move.added) session.RepeatPause(recording_->steps()[move.position].pause());
    if (transcript.empty()) session.SkipPicture();
    absl::StatusOr<v1::Step> step = session.Act(move.action);
    if (stop_.stop_requested()) return absl::CancelledError("the search was stopped");
    RETURN_IF_ERROR(step.status());
    Seen& seen = trial.emplace_back(Seen{move, *std::move(step)});
    if (seen.step.error().session_closed()) break;
    if (move.reads && session.is_open()) RETURN_IF_ERROR(Read(session, seen));
    if (goes_on && !goes_on(trial)) break;
  }
  RETURN_IF_ERROR(session.Finish());
  return trial;
}

absl::StatusOr<Script> ScriptOf(const Recording& recording) {
  Script script;
  for (const v1::Step& step : recording.steps()) {
    ASSIGN_OR_RETURN(v1::Action action, RecordedAction(recording, step));
    // A ref depends on which outlines have been read.
    UseDurableTargets(action, /*only_for_refs=*/true);
    action.clear_with_outline();
    if (action.has_launch()) action.mutable_launch()->mutable_settings()->clear_outlines();
    if (action.has_outline()) action.mutable_screenshot();
    script.push_back({std::move(action), script.size()});
    if (step.error().session_closed()) script.pop_back();
    if (step.error().session_closed()) break;
  }
  while (!script.empty() && script.back().action.has_close()) script.pop_back();
  if (script.empty()) return absl::FailedPreconditionError(recording.path().string() + " has no step to shake");
  return script;
}

Move WaitAfter(size_t position, uint32_t ms) {
  Move wait{.position = position, .added = true};
  wait.action.mutable_wait()->set_duration_ms(ms);
  return wait;
}

}  // namespace retake::shake
