#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "replay/replay.h"

namespace retake {

struct TakeOverOptions {
  SessionOptions session;
  // The last step to replay. Default: the last that left the browser open.
  std::optional<int64_t> step;
  // Replays against the real servers too.
  bool live = false;
  // Goes on answering from the tape afterwards.
  bool offline = false;
  std::stop_token stop;
};

struct TakenOver {
  // Its session is open.
  Replayed replayed;
  // The last replayed step, with its picture.
  v1::Step step;
};

// Replays a recording up to a step, and leaves the session for the caller to go on with.
absl::StatusOr<TakenOver> TakeOverAt(const std::shared_ptr<const Recording>& recording, TakeOverOptions options);

}  // namespace retake
