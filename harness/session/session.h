#pragma once

#include <memory>
#include <string>
#include <vector>

#include <absl/time/time.h>

#include "base/status.h"
#include "harness/page/outline.h"
#include "harness/session/session_options.h"

namespace retake {

// What a script returned in one frame. See Session::ReadFrames.
struct FrameReading {
  // The frame's content box, in CSS pixels in the viewport.
  v1::Rect box;
  std::string json;
};

// A browser session: the rules of browser_action, and the one executor of steps. Recording, replay, checking and
// every front door go through it.
//
// Calls block, and must not overlap, except for Wake and Cancel, which any thread may call at any time.
class Session {
 public:
  explicit Session(SessionOptions options);
  // Finishes the session, if that has not been done.
  ~Session();

  // Runs one action to its end, and records it. The step has its picture's data, as PNG in device pixels.
  // `arrived` is when the action reached Retake; the time since then is the step's queue time.
  //
  // An action that ran and failed gives a step with an error. A status means that no step was made:
  //   INVALID_ARGUMENT     the action is malformed, or its point is outside the viewport
  //   FAILED_PRECONDITION  no browser is open, or a launch found none that starts or that has the clock it needs
  //   PERMISSION_DENIED    the URL is forbidden
  //   RESOURCE_EXHAUSTED   the action passes a size limit, or the disk is full
  // If the disk fills while the action runs, its step has an EVENT_KIND_NOT_RECORDED event.
  // A close with no browser open returns the step that closed it, or an empty one, and records nothing.
  // A launch may follow a close, into the same transcript.
  absl::StatusOr<v1::Step> Act(const v1::Action& action, absl::Time arrived = absl::InfiniteFuture());

  // Serves the browser's events between steps, until `deadline` or a call to Wake. A page on the real clock needs
  // this to go on loading while nobody acts, and one with a live connection to keep it.
  void Idle(absl::Time deadline);

  // In a replay, call this before each action with what the recorded step has.
  void RepeatPause(const v1::Pause& recorded);

  // Saves the next step the cost of a picture of its viewport. It gets `known` in place of one, or none if that is
  // empty. The page goes through the same frames.
  void SkipPicture(v1::Screenshot known = {});

  // Ends the current call to Idle, or else the next.
  void Wake();

  // Ends the running step with ERROR_KIND_CANCELLED and closes its browser. Every later launch gets CANCELLED.
  void Cancel();

  // Closes any browser, and ends the transcript. `reason` says why, if it is not a plain close. Idempotent.
  // Fails if anything could not be recorded.
  absl::Status Finish(absl::string_view reason = "");

  // Whether a browser is open, so that actions other than launch and close are allowed.
  bool is_open() const;

  // The browser and fonts of the latest launch.
  const v1::Environment& environment() const;

  // Evaluates a JavaScript expression in each visible frame of the current tab, the top one first, where the page
  // cannot see it. It may call `findAll(selector)`, which returns the elements that a selector target matches, and
  // `selectorFor(element)`. It must change nothing. An exception gives INVALID_ARGUMENT.
  absl::StatusOr<std::vector<FrameReading>> ReadFrames(absl::string_view expression);

  // The outline of the whole page in the current tab. It gives elements their refs, as an outline action would.
  absl::StatusOr<Outline> ReadOutline();

  // The cookies, and the local storage and IndexedDB of the origins that were visited. Nothing in it is redacted.
  // Only a close may follow.
  absl::StatusOr<v1::StorageState> ReadStorage();

  // The secrets that have been entered and can be told from ordinary text, and the stand-ins of all.
  std::vector<std::string> DistinctiveSecrets() const;
  std::vector<std::string> StandIns() const;

  // Names the writes that the tape has up to its step `last_step`, and that the page has not sent. Each is named once.
  std::vector<std::string> TakeUnsentWrites(uint32_t last_step);

  // From now on requests go to the real servers, not to the tape. Needs NetworkOptions::may_go_live.
  void ReachLiveServers();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace retake
