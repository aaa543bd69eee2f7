#pragma once

#include <cstdint>

#include "harness/network/http.h"
#include "recorder/secrets.h"
#include "recorder/transcript_writer.h"

namespace retake {

// Writes a session's exchanges and stream events into its transcript, without credentials or secrets.
class TapeRecorder {
 public:
  explicit TapeRecorder(const Secrets& secrets) : secrets_(secrets) {}

  // What follows belongs to this step, and goes to `writer`, or nowhere if that is null.
  void BeginStep(TranscriptWriter* writer, uint32_t step);

  // Gives an exchange its number and its step.
  void Number(v1::Exchange& exchange);
  uint32_t NumberStream() { return ++stream_count_; }

  // Puts the request into the form in which it is stored and matched.
  void Normalize(Message& message, const Headers& extra_headers) const;

  absl::Status Write(const Message& message);
  absl::Status Write(v1::StreamEvent event);

  std::string Redact(absl::string_view text) const { return secrets_.Redact(text); }

 private:
  const Secrets& secrets_;
  TranscriptWriter* writer_ = nullptr;
  uint32_t step_ = 0;
  uint32_t exchange_count_ = 0;
  uint32_t stream_count_ = 0;
};

// What a transcript holds in place of the value of an HttpOnly cookie, which no script can read.
inline constexpr char kHiddenCookieValue[] = "hidden";

}  // namespace retake
