#include "service/http/transcript_tail.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "recorder/format.h"
#include "recorder/transcript_reader.h"
#include "report/page.h"

namespace retake::http {

absl::Status TranscriptTail::Advance(absl::FunctionRef<bool(const v1::Record&)> take) {
  ASSIGN_OR_RETURN(const TranscriptReader reader, TranscriptReader::Open(path_));
  while (offset_ < reader.size()) {
    uint64_t next = offset_;
    absl::StatusOr<v1::Record> record = reader.Read(next);
    if (absl::IsOutOfRange(record.status())) break;
    RETURN_IF_ERROR(record.status());
    const uint64_t start = std::exchange(offset_, next);
    if (record->has_blob()) {
      blob_offsets_[record->blob().id()] = start;
      continue;
    }
    record->clear_checksum();
    if (record->has_header()) *record->mutable_header() = HeaderForCard(record->header());
    if (record->has_step_start()) TrimForCard(*record->mutable_step_start()->mutable_action());
    if (record->has_step()) TrimForCard(*record->mutable_step());
    if (record->step().has_screenshot()) {
      std::string& id = *record->mutable_step()->mutable_screenshot()->mutable_blob_id();
      id = absl::StrCat(blob_offsets_[id], "-", id);
    }
    if (!take(*record)) break;
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadPicture(const std::filesystem::path& transcript, absl::string_view name) {
  const std::pair<absl::string_view, absl::string_view> parts = absl::StrSplit(name, '-');
  ASSIGN_OR_RETURN(const TranscriptReader reader, TranscriptReader::Open(transcript));
  if (uint64_t offset = 0; absl::SimpleAtoi(parts.first, &offset) && offset < reader.size()) {
    absl::StatusOr<v1::Record> record = reader.Read(offset);
    if (record.ok() && record->has_blob() && record->blob().id() == parts.second) {
      return UnpackBlob(std::move(*record->mutable_blob()));
    }
  }
  return absl::NotFoundError("the transcript has no such picture");
}

}  // namespace retake::http
