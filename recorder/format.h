#pragma once

// How records and blobs are laid out in a .retake file. docs/transcripts.md describes the format.

#include <cstddef>
#include <cstdint>
#include <string>

#include "base/status.h"
#include "retake/v1/transcript.pb.h"

namespace retake {

inline constexpr uint32_t kFormatVersion = 2;

// The most that one blob may hold, unpacked.
inline constexpr size_t kMaxBlobSize = size_t{256} << 20;
inline constexpr size_t kMaxRecordSize = kMaxBlobSize + (size_t{1} << 20);

// The byte before each record's length: the tag of Transcript.records.
inline constexpr char kRecordTag = 0x0A;

// The bytes that append `record`, whose checksum is unset, to a transcript.
std::string EncodeRecord(const v1::Record& record);

// Parses what follows a record's length. False if the checksum does not match.
bool DecodeRecord(absl::string_view bytes, v1::Record& record);

std::string BlobId(absl::string_view content);

// Compresses `content` if asked to, and if that makes it smaller.
v1::Blob PackBlob(std::string id, absl::string_view content, bool compress);

absl::StatusOr<std::string> UnpackBlob(v1::Blob blob);

// The step as a transcript has it: its picture is named, but takes no memory.
v1::Step WithoutPictureData(v1::Step step);

// The step's first event of a kind, or null.
const v1::Event* FindEvent(const v1::Step& step, v1::EventKind kind);

}  // namespace retake
