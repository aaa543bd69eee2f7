#include "recorder/transcript_writer.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>

#include "base/protobuf.h"
#include "base/text.h"
#include "recorder/format.h"

namespace retake {

absl::StatusOr<std::unique_ptr<TranscriptWriter>> TranscriptWriter::Create(const std::filesystem::path& path,
                                                                           v1::Header header) {
  RETURN_IF_ERROR(MakeFolders(path.parent_path()));
  Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600));
  struct stat info{};
  if (file.get() < 0 || fstat(file.get(), &info) != 0) return ErrnoStatus(path.string());
  if (S_ISREG(info.st_mode) && fchmod(file.get(), 0600) != 0) return ErrnoStatus(path.string());

  // It tells other processes that the file is being written, and ends with this one. A file system may have no locks.
  struct flock whole{.l_type = F_WRLCK};
  fcntl(file.get(), F_OFD_SETLK, &whole);

  header.set_format_version(kFormatVersion);
  header.set_retake_version(RETAKE_VERSION);
  if (!header.has_created_at()) *header.mutable_created_at() = ToTimestamp(absl::Now());
  v1::Record record;
  *record.mutable_header() = std::move(header);

  std::unique_ptr<TranscriptWriter> writer(new TranscriptWriter(std::move(file), path.string()));
  RETURN_IF_ERROR(writer->Append(record));
  return writer;
}

bool IsBeingWritten(const std::filesystem::path& transcript) {
  const Descriptor file(open(transcript.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct flock whole{.l_type = F_RDLCK};
  return fcntl(file.get(), F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
}

absl::Status TranscriptWriter::Append(const v1::Record& record) {
  const std::string bytes = EncodeRecord(record);
  absl::Status status = WriteAll(file_.get(), bytes, name_);
  if (status.ok()) {
    size_ += static_cast<off_t>(bytes.size());
  } else {
    std::ignore = ftruncate(file_.get(), size_);  // If this fails too, readers stop at the torn record.
  }
  return status;
}

absl::StatusOr<std::string> TranscriptWriter::AddBlob(absl::string_view content, bool compress) {
  if (content.size() > kMaxBlobSize) {
    return absl::ResourceExhaustedError(
        absl::StrCat(name_, ": a blob passes the limit of ", FormatBytes(kMaxBlobSize)));
  }
  std::string id = BlobId(content);
  if (blob_ids_.contains(id)) return id;
  v1::Record record;
  *record.mutable_blob() = PackBlob(id, content, compress);
  RETURN_IF_ERROR(Append(record));
  blob_ids_.insert(id);
  return id;
}

absl::Status TranscriptWriter::Finish(absl::string_view reason) {
  v1::Record record;
  *record.mutable_end()->mutable_ended_at() = ToTimestamp(absl::Now());
  record.mutable_end()->set_reason(std::string(reason));
  absl::Status status = Append(record);
  struct flock whole{.l_type = F_UNLCK};
  fcntl(file_.get(), F_OFD_SETLK, &whole);
  return status;
}

}  // namespace retake
