#include "harness/session/step_log.h"

#include "harness/session/action_secrets.h"
#include "harness/session/step_text.h"
#include "recorder/format.h"
#include "recorder/recording.h"

namespace retake {

absl::Status StepLog::Open(const v1::Environment& environment, const v1::Settings& settings) {
  if (writer_ || options_.transcript.empty()) return absl::OkStatus();
  v1::Header header;
  *header.mutable_environment() = environment;
  *header.mutable_settings() = WithoutCredentials(settings, secrets_);
  if (!options_.parent.name().empty()) *header.mutable_parent() = options_.parent;
  if (options_.network.tape) *header.mutable_token_stand_ins() = options_.network.tape->header().token_stand_ins();
  auto created = TranscriptWriter::Create(options_.transcript, std::move(header));
  RETURN_IF_ERROR(Reported(created.status()));
  writer_ = *std::move(created);
  return absl::OkStatus();
}

absl::StatusOr<v1::Step> StepLog::Begin(const v1::Action& action) {
  RETURN_IF_ERROR(AppendOwedStep());
  v1::Step step;
  step.set_index(next_index());
  *step.mutable_action() = action;
  for (int index = 0; index < action.upload().files_size(); ++index) {
    v1::UploadFile& file = *step.mutable_action()->mutable_upload()->mutable_files(index);
    ASSIGN_OR_RETURN(*file.mutable_blob_id(), Store(file.data(), /*compress=*/true));
    file.clear_data();
  }
  v1::Record record;
  record.mutable_step_start()->set_index(step.index());
  *record.mutable_step_start()->mutable_action() = ConcealedBeforeItRuns(step.action(), secrets_);
  if (writer_) RETURN_IF_ERROR(Reported(writer_->Append(record)));
  ++count_;
  if (options_.on_step_start) options_.on_step_start(record.step_start());
  return step;
}

void StepLog::NoteWrite(const absl::Status& status) {
  step_loss_.Update(Reported(status));
  first_loss_.Update(status);
}

void StepLog::StorePicture(v1::Step& step) {
  if (!step.has_screenshot()) return;
  const absl::StatusOr<std::string> id = Store(step.screenshot().data(), /*compress=*/false);
  step.mutable_screenshot()->set_blob_id(id.value_or(""));
  NoteWrite(id.status());
}

void StepLog::StoreDownload(v1::Download download, absl::string_view content, v1::Step& step) {
  if (download.problem().empty()) {
    const absl::StatusOr<std::string> id = Store(content, /*compress=*/true);
    download.set_blob_id(id.value_or(""));
    if (!id.ok()) download.set_problem("it could not be written");
    NoteWrite(id.status());
  }
  *step.add_downloads() = std::move(download);
}

void StepLog::End(v1::Step& step) {
  std::string picture;
  if (step.has_screenshot()) picture.swap(*step.mutable_screenshot()->mutable_data());
  const auto to_record = [&] {
    step.set_text(StepText(step));
    v1::Record record;
    *record.mutable_step() = step;
    if (step.screenshot().blob_id().empty()) record.mutable_step()->clear_screenshot();
    return record;
  };
  if (step_loss_.ok()) {
    const v1::Record record = to_record();
    if (writer_) NoteWrite(writer_->Append(record));
  }
  if (!step_loss_.ok()) {
    NoteNotRecorded(std::exchange(step_loss_, absl::OkStatus()), step);
    owed_step_ = to_record();
    AppendOwedStep().IgnoreError();
  }
  if (step.has_screenshot()) picture.swap(*step.mutable_screenshot()->mutable_data());
}

absl::Status StepLog::Finish(absl::string_view reason) {
  if (!writer_) return absl::OkStatus();
  absl::Status status = AppendOwedStep();
  if (status.ok()) status = Reported(writer_->Finish(reason));
  writer_.reset();
  status.Update(first_loss_);
  return status;
}

absl::StatusOr<std::string> StepLog::Store(absl::string_view content, bool compress) {
  if (!writer_) return BlobId(content);
  absl::StatusOr<std::string> id = writer_->AddBlob(content, compress);
  RETURN_IF_ERROR(Reported(id.status()));
  return id;
}

absl::Status StepLog::Reported(const absl::Status& status) const {
  if (!status.ok() && options_.on_write_failure) options_.on_write_failure(options_.transcript);
  return status;
}

absl::Status StepLog::AppendOwedStep() {
  if (owed_step_) RETURN_IF_ERROR(Reported(writer_->Append(*owed_step_)));
  owed_step_.reset();
  return absl::OkStatus();
}

}  // namespace retake
