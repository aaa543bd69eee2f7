#include "harness/session/step_log.h"

#include "harness/actions/settings.h"
#include "recorder/format.h"

namespace retake {
namespace {

// Redacts every text field, however deep.
void RedactTexts(google::protobuf::Message& message, const Secrets& secrets) {
  using Field = google::protobuf::FieldDescriptor;
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const Field*> fields;
  reflection.ListFields(message, &fields);
  for (const Field* field : fields) {
    if (field->is_repeated()) continue;
    if (field->type() == Field::TYPE_STRING) {
      reflection.SetString(&message, field, secrets.Redact(reflection.GetString(message, field)));
    } else if (field->type() == Field::TYPE_MESSAGE && field->message_type() != v1::Settings::descriptor()) {
      RedactTexts(*reflection.MutableMessage(&message, field), secrets);
    }
  }
}

}  // namespace

absl::Status StepLog::Open(const v1::Environment& environment, const v1::Settings& settings) {
  if (writer_ || options_.transcript.empty()) return absl::OkStatus();
  v1::Header header;
  *header.mutable_environment() = environment;
  *header.mutable_settings() = WithoutCredentials(settings, secrets_);
  if (!options_.parent.name().empty()) *header.mutable_parent() = options_.parent;
  ASSIGN_OR_RETURN(writer_, TranscriptWriter::Create(options_.transcript, std::move(header)));
  return absl::OkStatus();
}

absl::StatusOr<v1::Step> StepLog::Begin(const v1::Action& action) {
  v1::Record record;
  v1::StepStart& start = *record.mutable_step_start();
  start.set_index(next_index());
  v1::Action& stored = *start.mutable_action() = action;
  if (!secrets_.empty()) RedactTexts(stored, secrets_);
  if (stored.has_launch())
    *stored.mutable_launch()->mutable_settings() = WithoutCredentials(action.launch().settings(), secrets_);
  for (int index = 0; index < stored.upload().files_size(); ++index) {
    v1::UploadFile& file = *stored.mutable_upload()->mutable_files(index);
    ASSIGN_OR_RETURN(*file.mutable_blob_id(), Store(file.data(), /*compress=*/true));
    file.clear_data();
  }
  if (writer_) RETURN_IF_ERROR(writer_->Append(record));
  ++count_;
  if (options_.on_step_start) options_.on_step_start(start);

  v1::Step step;
  step.set_index(start.index());
  *step.mutable_action() = std::move(stored);
  return step;
}

absl::Status StepLog::StorePicture(v1::Step& step) {
  if (!step.has_screenshot()) return absl::OkStatus();
  ASSIGN_OR_RETURN(*step.mutable_screenshot()->mutable_blob_id(), Store(step.screenshot().data(), /*compress=*/false));
  return absl::OkStatus();
}

absl::Status StepLog::End(v1::Step& step) {
  if (!writer_) return absl::OkStatus();
  std::string picture;
  if (step.has_screenshot()) picture.swap(*step.mutable_screenshot()->mutable_data());
  v1::Record record;
  *record.mutable_step() = step;
  if (step.has_screenshot()) picture.swap(*step.mutable_screenshot()->mutable_data());
  return writer_->Append(record);
}

absl::Status StepLog::Finish(absl::string_view reason) {
  const std::unique_ptr<TranscriptWriter> writer = std::move(writer_);
  return writer ? writer->Finish(reason) : absl::OkStatus();
}

absl::StatusOr<std::string> StepLog::Store(absl::string_view content, bool compress) {
  if (writer_) return writer_->AddBlob(content, compress);
  return BlobId(content);
}

}  // namespace retake
