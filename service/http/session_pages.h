#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "service/http/server.h"

namespace retake::http {

// The pages that list a folder's running and past sessions, and show each in a live card. Thread-safe.
//
// All that they show is read from the transcripts, so the calls below only say when to look. They never block, and
// take the path of the session's transcript, which is directly inside the folder.
class SessionPages {
 public:
  explicit SessionPages(std::filesystem::path folder);
  ~SessionPages();

  // Adds /, /sessions/, /api/sessions and /card.js. This object must outlive the server.
  void AddRoutes(Server& server);

  // Call it once a step's start is in the transcript (SessionOptions::on_step_start), and again once its result is
  // (Session::Act has returned). The session counts as running from the first call.
  void Progressed(const std::filesystem::path& transcript);

  // Call it after Session::Finish.
  void Ended(const std::filesystem::path& transcript);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace retake::http
