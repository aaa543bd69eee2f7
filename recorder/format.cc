#include "recorder/format.h"

#include <algorithm>
#include <array>

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <google/protobuf/io/coded_stream.h>
#include <openssl/sha.h>
#include <xxhash.h>
#include <zstd.h>

namespace retake {
namespace {

using google::protobuf::io::CodedOutputStream;

constexpr uint32_t kChecksumTag = v1::Record::kChecksumFieldNumber << 3 | 1;
constexpr size_t kChecksumSize = 2 + sizeof(uint64_t);

}  // namespace

std::string EncodeRecord(const v1::Record& record) {
  const size_t content_size = record.ByteSizeLong();
  const size_t length = content_size + kChecksumSize;
  std::string bytes(1 + CodedOutputStream::VarintSize64(length) + length, kRecordTag);

  uint8_t* content = CodedOutputStream::WriteVarint64ToArray(length, reinterpret_cast<uint8_t*>(&bytes[1]));
  uint8_t* end = record.SerializeWithCachedSizesToArray(content);
  // Written by hand, since protobuf would leave out a checksum of zero.
  end = CodedOutputStream::WriteTagToArray(kChecksumTag, end);
  CodedOutputStream::WriteLittleEndian64ToArray(XXH3_64bits(content, content_size), end);
  return bytes;
}

bool DecodeRecord(absl::string_view bytes, v1::Record& record) {
  if (bytes.size() < kChecksumSize) return false;
  const size_t content_size = bytes.size() - kChecksumSize;
  std::array<uint8_t, kChecksumSize> expected;
  CodedOutputStream::WriteLittleEndian64ToArray(XXH3_64bits(bytes.data(), content_size),
                                                CodedOutputStream::WriteTagToArray(kChecksumTag, expected.data()));
  return memcmp(expected.data(), &bytes[content_size], kChecksumSize) == 0 &&
         record.ParseFromArray(bytes.data(), static_cast<int>(content_size));
}

std::string BlobId(absl::string_view content) {
  std::array<char, SHA256_DIGEST_LENGTH> digest;
  SHA256(reinterpret_cast<const uint8_t*>(content.data()), content.size(), reinterpret_cast<uint8_t*>(digest.data()));
  return absl::BytesToHexString({digest.data(), digest.size()});
}

v1::Blob PackBlob(std::string id, absl::string_view content, bool compress) {
  v1::Blob blob;
  blob.set_id(std::move(id));
  if (compress) {
    std::string& packed = *blob.mutable_data();
    packed.resize(content.size());  // What does not fit is not worth packing.
    const size_t size = ZSTD_compress(packed.data(), packed.size(), content.data(), content.size(), /*level=*/3);
    if (ZSTD_isError(size) == 0) {
      packed.resize(size);
      blob.set_compression(v1::COMPRESSION_ZSTD);
      return blob;
    }
  }
  blob.set_data(content.data(), content.size());
  return blob;
}

absl::StatusOr<std::string> UnpackBlob(v1::Blob blob) {
  if (blob.compression() == v1::COMPRESSION_UNSPECIFIED) return std::move(*blob.mutable_data());
  const std::string& packed = blob.data();
  const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (blob.compression() == v1::COMPRESSION_ZSTD && size <= kMaxBlobSize) {
    std::string content(size, '\0');
    if (ZSTD_decompress(content.data(), size, packed.data(), packed.size()) == size) return content;
  }
  return absl::DataLossError(absl::StrCat("blob ", blob.id(), " cannot be unpacked"));
}

const v1::Event* FindEvent(const v1::Step& step, v1::EventKind kind) {
  const auto found = std::ranges::find(step.events(), kind, &v1::Event::kind);
  return found == step.events().end() ? nullptr : &*found;
}

v1::Step WithoutPictureData(v1::Step step) {
  // Clearing a field would keep its memory.
  if (step.has_screenshot()) std::string().swap(*step.mutable_screenshot()->mutable_data());
  return step;
}

}  // namespace retake
