#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "harness/session/session.h"
#include "recorder/recording.h"
#include "retake/v1/results.pb.h"

namespace retake {

// The pictures behind a step's verdict, as PNG. Any may be empty.
struct StepPictures {
  absl::string_view expected;
  absl::string_view actual;
  std::string difference;
};

struct ReplayOptions {
  // The browser, the new transcript, the live globs and the given secrets. The tape and the parent are filled in from
  // the recording.
  SessionOptions session;
  // Uses the real servers for everything.
  bool live = false;
  // Moves the origin of the first launch to this one. Unless there are live globs, all of it is live.
  std::string base_url;
  // Every pixel counts even where there is a reason for noise.
  bool exact = false;
  bool stop_at_difference = false;
  // Replays no further than this step, which the recording must have.
  std::optional<uint32_t> last_step;
  // Before the last step, where the replay is sure to repeat the recording, takes the recorded pictures for its own.
  bool hurries = false;
  // Ends the replay, which then returns CANCELLED.
  std::stop_token stop;
  // Whether `on_step` gets a picture of each difference.
  bool draws_differences = false;
  // Called with each verdict as it is made.
  std::function<void(v1::StepResult& result, const StepPictures& pictures)> on_step;
};

struct Replayed {
  v1::RunResult result;
  // Left as the last replayed step left it, and not finished.
  std::unique_ptr<Session> session;
};

// Runs a recording's actions again and judges each step against the recorded one.
// A status means that the job could not be done, as with an unknown action or no browser.
// A recording that has lost data is replayed as far as it goes, and its result is then an error.
absl::StatusOr<Replayed> Replay(const std::shared_ptr<const Recording>& recording, ReplayOptions options);

// The action of a recorded step, ready to run again: uploads have their content back, and hidden cookies are gone.
absl::StatusOr<v1::Action> RecordedAction(const Recording& recording, const v1::Step& step);

}  // namespace retake
