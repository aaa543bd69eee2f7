#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "harness/chromium/browser_options.h"
#include "harness/network/network_options.h"
#include "retake/v1/transcript.pb.h"

namespace retake {

class BrowserPool;

// What a session's owner decides. What its client decides is in v1::Settings.
struct SessionOptions {
  BrowserOptions browser;
  // If set, browsers come from here, started ahead of need. It must outlive the session.
  BrowserPool* pool = nullptr;
  // The clock of a launch that names none. Unspecified: virtual where the browser allows it.
  v1::Clock clock = v1::CLOCK_UNSPECIFIED;

  NetworkOptions network;

  // Where the session is recorded. The file is created once the first launch has a browser. Empty: nowhere.
  std::filesystem::path transcript;
  // Named in the transcript's header, if it has a name.
  v1::Parent parent;
  // Texts to keep out of the transcript and the steps from the start, such as the password of an earlier login.
  std::vector<std::string> known_secrets;
  // The secrets of a recorded run, in their order. They are entered in place of its actions' stand-ins.
  std::vector<std::string> given_secrets;

  // Called on the session's thread as each action begins, with the action as the transcript has it.
  std::function<void(const v1::StepStart&)> on_step_start;
  // Called on the session's thread with its transcript, when a write to that has failed.
  std::function<void(const std::filesystem::path&)> on_write_failure;
};

}  // namespace retake
