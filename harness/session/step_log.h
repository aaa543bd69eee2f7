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

  // The next step, with its index and its action, whose uploads are blobs. An error means that the action must not run.
  absl::StatusOr<v1::Step> Begin(const v1::Action& action);

  // A step that has begun may have changed the world, so what follows cannot fail it. A write that fails becomes an
  // event of the step. If the step's own record is lost, that is written before the next one.

  // Takes the status of a write to the tape.
  void NoteWrite(const absl::Status& status);
  // Stores the step's picture, and sets its blob_id.
  void StorePicture(v1::Step& step);
  // Stores a downloaded file, unless it has a problem, and adds it to the step.
  void StoreDownload(v1::Download download, absl::string_view content, v1::Step& step);
  // Gives the step its text, and stores it.
  void End(v1::Step& step);

  // Fails if the transcript lacks anything.
  absl::Status Finish(absl::string_view reason);

  // Null if nothing is recorded.
  TranscriptWriter* writer() const { return writer_.get(); }
  uint32_t next_index() const { return count_ + 1; }

 private:
  absl::StatusOr<std::string> Store(absl::string_view content, bool compress);

  absl::Status Reported(const absl::Status& status) const;
  absl::Status AppendOwedStep();

  const SessionOptions& options_;
  const Secrets& secrets_;
  std::unique_ptr<TranscriptWriter> writer_;
  uint32_t count_ = 0;
  // The first write that failed in the running step, and in the whole session.
  absl::Status step_loss_;
  absl::Status first_loss_;
  std::optional<v1::Record> owed_step_;
};

}  // namespace retake
