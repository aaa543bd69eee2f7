#include "recorder/transcript_reader.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <google/protobuf/io/coded_stream.h>

#include "recorder/format.h"

namespace retake {
namespace {

// A tag, and a length of up to five bytes.
constexpr size_t kMaxPrefixSize = 6;

}  // namespace

absl::StatusOr<TranscriptReader> TranscriptReader::Open(const std::filesystem::path& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct stat info{};
  if (file.get() < 0 || fstat(file.get(), &info) != 0) return ErrnoStatus(path.string());
  if (!S_ISREG(info.st_mode)) return absl::InvalidArgumentError(absl::StrCat(path.string(), ": not a file"));

  TranscriptReader reader(std::move(file), path, info.st_size);
  uint64_t offset = 0;
  const absl::StatusOr<v1::Record> first = reader.Read(offset);
  if (!first.ok() || !first->has_header()) {
    return absl::InvalidArgumentError(
        absl::StrCat(path.string(), ": not a Retake transcript, or its header at offset 0 is damaged"));
  }
  if (const uint32_t version = first->header().format_version(); version > kFormatVersion) {
    return absl::FailedPreconditionError(absl::StrCat(path.string(), ": written in format ", version,
                                                      ", and this Retake reads up to format ", kFormatVersion,
                                                      "; upgrade Retake to open it"));
  }
  return reader;
}

absl::StatusOr<v1::Record> TranscriptReader::Read(uint64_t& offset) const {
  const auto torn = [&] {
    return absl::OutOfRangeError(absl::StrCat(path_.string(), ": the file ends inside the record at offset ", offset));
  };
  const auto damaged = [&] {
    return absl::DataLossError(absl::StrCat(path_.string(), ": the record at offset ", offset, " is damaged"));
  };

  ASSIGN_OR_RETURN(const std::string prefix, ReadBytes(offset, kMaxPrefixSize));
  if (prefix.size() < kMaxPrefixSize) return torn();
  google::protobuf::io::CodedInputStream stream(reinterpret_cast<const uint8_t*>(prefix.data()), kMaxPrefixSize);
  uint64_t length = 0;
  if (prefix[0] != kRecordTag || !stream.Skip(1) || !stream.ReadVarint64(&length) || length > kMaxRecordSize) {
    return damaged();
  }
  const uint64_t start = offset + stream.CurrentPosition();
  if (start + length > size_) return torn();

  ASSIGN_OR_RETURN(const std::string bytes, ReadBytes(start, length));
  v1::Record record;
  if (!DecodeRecord(bytes, record)) return damaged();
  offset = start + length;
  return record;
}

absl::StatusOr<std::string> TranscriptReader::ReadBytes(uint64_t offset, uint64_t count) const {
  std::string bytes(std::min(count, size_ - offset), '\0');
  const ssize_t size = TEMP_FAILURE_RETRY(pread(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset)));
  if (size < 0) return ErrnoStatus(path_.string());
  bytes.resize(size);
  return bytes;
}

}  // namespace retake
