#pragma once

// A trial is one offline run of a recording's actions, under a schedule.

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "harness/session/browser_pool.h"
#include "harness/session/session_options.h"
#include "recorder/recording.h"
#include "replay/shake/reading.h"

namespace retake::shake {

// One action of a trial.
struct Move {
  v1::Action action;
  // The place of the recorded step that it repeats or, if it is `added`, follows. From 0.
  size_t position = 0;
  bool added = false;
  // The page is read after it.
  bool reads = true;
};

using Script = std::vector<Move>;

// What came of a move.
struct Seen {
  Move move;
  // With a picture only if the trial is kept.
  v1::Step step;
  Reading reading;
  // What had the focus after it.
  std::string focus;
};

using Trial = std::vector<Seen>;

// Runs trials one after another, in one browser.
class Rig {
 public:
  // `session` says which browser.
  Rig(std::shared_ptr<const Recording> recording, SessionOptions session, std::stop_token stop);

  // Runs the script until its end, or until `goes_on` says no. With a `transcript`, the trial is kept there.
  absl::StatusOr<Trial> Run(const Script& script, const std::function<bool(const Trial&)>& goes_on = nullptr,
                            const std::filesystem::path& transcript = {});

 private:
  std::shared_ptr<const Recording> recording_;
  SessionOptions session_;
  std::stop_token stop_;
  BrowserPool pool_{BrowserPool::kRecycled};
};

// The recording's actions, but for a last close.
absl::StatusOr<Script> ScriptOf(const Recording& recording);

// A wait that follows the step at `position`.
Move WaitAfter(size_t position, uint32_t ms);

}  // namespace retake::shake
