#pragma once

#include <cstdint>

#include "harness/network/http.h"
#include "recorder/secrets.h"
#include "recorder/transcript_writer.h"

namespace retake {

// Writes a session's exchanges and stream events into its transcript, without passwords or secrets.
// A write that fails does not stop the page: see TakeFailure.
class TapeRecorder {
 public:
  explicit TapeRecorder(const Secrets& secrets) : secrets_(secrets) {}

  // What follows belongs to this step, and goes to `writer`, or nowhere if that is null.
  void BeginStep(TranscriptWriter* writer, uint32_t step);
  // Each part of a launch's storage state is written when a request first comes to use it.
  void BeginLaunch(const v1::Settings& settings);

  // Gives a request its number and its step, and puts it into the form in which it is stored and matched.
  // `typed` is what the page had of a secret that was being typed when it sent the request.
  void Open(Message& message, const std::optional<Secrets::Replacement>& typed);
  uint32_t step() const { return step_; }
  uint32_t NumberStream() { return ++stream_count_; }
  // A stream's URL, or a message that the page sends on it, in the form in which it is stored and matched.
  std::string StoredUrl(absl::string_view url) const;
  std::string StoredMessage(absl::string_view data) const;

  void Write(const Message& message);
  // What the page sent must be in its stored form.
  void Write(v1::StreamEvent event);

  // The first write that has failed since the last call.
  absl::Status TakeFailure() { return std::exchange(failure_, absl::OkStatus()); }

 private:
  void TakeOutCredentials(v1::Exchange& exchange) const;
  void WriteStorageFor(const v1::Exchange& exchange);
  absl::Status WriteExchange(const Message& message);
  absl::Status WriteEvent(v1::StreamEvent event);

  const Secrets& secrets_;
  TranscriptWriter* writer_ = nullptr;
  Headers extra_headers_;
  // What has not been written yet.
  v1::StorageState storage_;
  uint32_t step_ = 0;
  uint32_t exchange_count_ = 0;
  uint32_t stream_count_ = 0;
  absl::Status failure_;
};

// Whether a Set-Cookie header has the stand-in that the tape keeps for an HttpOnly cookie.
bool IsHiddenCookie(const std::string& set_cookie);

}  // namespace retake
