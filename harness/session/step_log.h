#pragma once

#include <memory>

#include "harness/session/session_options.h"
#include "recorder/secrets.h"
#include "recorder/transcript_writer.h"

namespace retake {

// Numbers a session's steps, and writes each into the transcript, if there is one, as it begins and as it ends.
class StepLog {
 public:
  // Both must outlive it.
  StepLog(const SessionOptions& options, const Secrets& secrets) : options_(options), secrets_(secrets) {}

  // Creates the transcript, unless that has been done.
  absl::Status Open(const v1::Environment& environment, const v1::Settings& settings);

  // The next step, with its index and its action: without secrets, and with uploads as blobs.
  absl::StatusOr<v1::Step> Begin(const v1::Action& action);

  // Stores the step's picture, and sets its blob_id.
  absl::Status StorePicture(v1::Step& step);
  absl::Status End(v1::Step& step);

  absl::Status Finish(absl::string_view reason);

  // Null if nothing is recorded.
  TranscriptWriter* writer() const { return writer_.get(); }
  uint32_t next_index() const { return count_ + 1; }

 private:
  absl::StatusOr<std::string> Store(absl::string_view content, bool compress);

  const SessionOptions& options_;
  const Secrets& secrets_;
  std::unique_ptr<TranscriptWriter> writer_;
  uint32_t count_ = 0;
};

}  // namespace retake
