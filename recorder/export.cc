#include "recorder/export.h"

#include <map>

#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

#include "base/protobuf.h"
#include "base/text.h"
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

// Each is "downloads/STEP-NAME", with a number in front of a name that the step has had already.
absl::Status ExportDownloads(const Recording& recording, const TokenReplacer& tokens,
                             const std::filesystem::path& folder) {
  for (const v1::Step& step : recording.steps()) {
    std::map<std::string, int> counts;
    for (const v1::Download& download : step.downloads()) {
      if (download.blob_id().empty()) continue;
      ASSIGN_OR_RETURN(const std::string content, recording.ReadBlob(download.blob_id()));
      std::string name = Shorten(Printable(absl::StrReplaceAll(download.name(), {{"/", "_"}})), 200);
      if (const int count = ++counts[name]; count > 1) name = absl::StrFormat("%d-%s", count, name);
      RETURN_IF_ERROR(WriteFile(folder / "downloads" / absl::StrFormat("%03d-%s", step.index(), name),
                                tokens.Replace(content), std::filesystem::perms{0600}));
    }
  }
  return absl::OkStatus();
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
  RETURN_IF_ERROR(ExportDownloads(recording, tokens, folder));
  tokens.ReplaceIn(transcript);
  return WriteFile(folder / "transcript.json", ToJson(transcript), std::filesystem::perms{0600});
}

}  // namespace retake
