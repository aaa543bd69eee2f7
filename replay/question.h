#pragma once

// Questions about a run. None changes its transcript, makes another or contacts a server.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "harness/session/session_options.h"
#include "recorder/recording.h"
#include "retake/v1/results.pb.h"

namespace retake {

// At most one of `action` and `request` is set. With neither, the answer tells of `step`, or else of the whole run.
struct Question {
  // Default for an action: the last step that left the browser open.
  std::optional<int64_t> step;
  // An evaluate or an outline, for the page as it stood after the step.
  std::optional<v1::Action> action;
  // The number of a request on the tape.
  std::optional<int64_t> request;
  // The most bytes of a request's body that the answer shows.
  size_t body_limit = size_t{1} << 20;
  // The browser and the given secrets, for an action.
  SessionOptions session;
  std::stop_token stop;
};

struct Answer {
  // For a script, its value as JSON.
  std::string text;
  // What puts the answer in doubt.
  std::vector<std::string> warnings;
  std::optional<v1::Exchange> exchange;
};

// An action that fails on the page gives FAILED_PRECONDITION.
absl::StatusOr<Answer> Ask(const std::shared_ptr<const Recording>& recording, const Question& question);

// What a replay's verdict should make its reader doubt, a line each.
std::vector<std::string> DoubtsAbout(const v1::RunResult& replay);

}  // namespace retake
