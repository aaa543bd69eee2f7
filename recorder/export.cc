#include "recorder/export.h"

#include <absl/strings/str_format.h>

#include "base/protobuf.h"
#include "recorder/sharing.h"

namespace retake {
namespace {

absl::StatusOr<v1::Transcript> ReadWithoutBlobs(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const TranscriptReader reader, TranscriptReader::Open(path));
  v1::Transcript transcript;
  for (uint64_t offset = 0; offset < reader.size();) {
    absl::StatusOr<v1::Record> record = reader.Read(offset);
    if (!record.ok()) break;
    if (!record->has_blob()) *transcript.add_records() = *std::move(record);
  }
  return transcript;
}

}  // namespace

absl::Status ExportToFolder(const Recording& recording, const std::filesystem::path& folder) {
  for (const v1::Step& step : recording.steps()) {
    const std::string stem = absl::StrFormat("%03d", step.index());
    RETURN_IF_ERROR(WriteFile(folder / (stem + ".txt"), step.text()));
    if (!step.has_screenshot()) continue;
    ASSIGN_OR_RETURN(const std::string png, recording.ReadBlob(step.screenshot().blob_id()));
    RETURN_IF_ERROR(WriteFile(folder / (stem + ".png"), png));
  }
  ASSIGN_OR_RETURN(v1::Transcript transcript, ReadWithoutBlobs(recording.path()));
  ASSIGN_OR_RETURN(const auto as_stored, Recording::Open(recording.path()));
  ASSIGN_OR_RETURN(const TokenReplacer tokens, TokenReplacer::For(*as_stored));
  tokens.ReplaceIn(transcript);
  return WriteFile(folder / "transcript.json", ToJson(transcript), std::filesystem::perms{0600});
}

}  // namespace retake
