#include "service/sessions/archive.h"

#include <algorithm>
#include <fstream>

#include "base/text.h"
#include "recorder/transcript_writer.h"
#include "service/sessions/picture.h"

namespace retake {
namespace {

constexpr uint32_t kDefaultPageSize = 50;
constexpr uint32_t kMaxPageSize = 500;
constexpr uint64_t kPieceSize = uint64_t{1} << 20;

v1::TranscriptSummary Summarize(const Registry& registry, const std::string& name) {
  v1::TranscriptSummary summary;
  summary.set_name(name);
  const auto session = registry.Find(std::filesystem::path(name).stem());
  if (session.ok() && !(*session)->ended_at()) summary.set_session_id((*session)->id());
  summary.set_running(!summary.session_id().empty() || IsBeingWritten(registry.folder().path() / name));
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(registry.folder().path() / name, error);
  summary.set_size_bytes(error ? 0 : size);

  const auto opened = registry.folder().Open(name);
  if (!opened.ok()) {
    summary.set_problem(std::string(opened.status().message()));
    return summary;
  }
  const Recording& recording = **opened;
  *summary.mutable_created_at() = recording.header().created_at();
  if (!recording.steps().empty()) summary.set_url(Shorten(recording.steps().front().action().launch().url(), 2000));
  summary.set_step_count(recording.steps().size());
  summary.set_finished(recording.end().has_value());
  if (recording.end()) summary.set_end_reason(Shorten(recording.end()->reason(), 2000));
  if (!summary.running()) summary.set_problem(recording.Caveat());
  return summary;
}

}  // namespace

absl::StatusOr<v1::ListTranscriptsResponse> ListTranscripts(const Registry& registry,
                                                            const v1::ListTranscriptsRequest& request) {
  const uint32_t size = request.page_size() == 0 ? kDefaultPageSize : std::min(request.page_size(), kMaxPageSize);
  ASSIGN_OR_RETURN(const Listings::Page listed,
                   registry.listings().Next(registry.folder(), request.page_token(), size));
  v1::ListTranscriptsResponse page;
  page.set_next_page_token(listed.next_token);
  for (const std::string& name : listed.names) {
    if (registry.folder().Find(name).ok()) *page.add_transcripts() = Summarize(registry, name);
  }
  return page;
}

absl::Status FetchTranscript(const TranscriptFolder& folder, absl::string_view name,
                             absl::FunctionRef<absl::Status(absl::string_view)> take) {
  ASSIGN_OR_RETURN(const std::filesystem::path path, folder.Find(name));
  ASSIGN_OR_RETURN(const TranscriptReader reader, TranscriptReader::Open(path));
  uint64_t size = reader.size();
  for (uint64_t offset = 0; offset < reader.size();) {
    const uint64_t start = offset;
    const absl::Status read = reader.Read(offset).status();
    if (absl::IsOutOfRange(read)) size = start;
    if (!read.ok()) break;
  }
  std::ifstream file(path, std::ios::binary);
  for (std::string piece; size > 0; size -= piece.size()) {
    piece.resize(std::min(size, kPieceSize));
    if (!file.read(piece.data(), std::ssize(piece))) return absl::DataLossError(path.string() + " could not be read");
    RETURN_IF_ERROR(take(piece));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadBlob(const TranscriptFolder& folder, const v1::ReadBlobRequest& request) {
  RETURN_IF_ERROR(ValidatePictureOptions(request.picture()));
  ASSIGN_OR_RETURN(const auto recording, folder.Open(request.name()));
  ASSIGN_OR_RETURN(std::string content, recording->ReadBlob(request.blob_id()));
  if (!request.has_picture()) return content;
  for (const v1::Step& step : recording->steps()) {
    if (step.screenshot().blob_id() != request.blob_id()) continue;
    v1::Screenshot screenshot = step.screenshot();
    screenshot.set_data(std::move(content));
    RETURN_IF_ERROR(ConvertPicture(request.picture(), screenshot));
    return std::move(*screenshot.mutable_data());
  }
  return absl::InvalidArgumentError("the blob is not a step's picture, so it cannot be converted");
}

absl::StatusOr<std::string> ReadImage(const TranscriptFolder& folder, const v1::ImageSource& source) {
  if (source.has_data()) return source.data();
  if (!source.has_blob()) return absl::InvalidArgumentError("give its data, or name a blob");
  ASSIGN_OR_RETURN(const auto recording, folder.Open(source.blob().name()));
  return recording->ReadBlob(source.blob().blob_id());
}

}  // namespace retake
