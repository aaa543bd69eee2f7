#include "harness/proxy/socket_frames.h"

#include <array>

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <openssl/sha.h>

#include "harness/proxy/permit.h"

namespace retake {
namespace {

constexpr uint8_t kFinalBit = 0x80;
constexpr uint8_t kDeflatedBit = 0x40;
constexpr uint8_t kUnusedBits = 0x30;
constexpr uint8_t kControlBit = 0x08;
constexpr uint8_t kOpcodeBits = 0x0f;
constexpr uint8_t kMaskedBit = 0x80;
constexpr size_t kLongestShortPayload = 125;

absl::Status Breach() {
  return absl::InvalidArgumentError("a WebSocket frame breaks the protocol, or its message is over 64 MiB");
}

}  // namespace

std::string SocketFrame(const SocketMessage& message) {
  const uint64_t size = message.payload.size();
  const int size_bytes = size <= kLongestShortPayload ? 0 : (size <= 0xffff ? 2 : 8);
  std::string frame{static_cast<char>(kFinalBit | message.opcode),
                    static_cast<char>(size_bytes == 0 ? size : (size_bytes == 2 ? 126 : 127))};
  for (int byte = size_bytes - 1; byte >= 0; --byte) frame += static_cast<char>(size >> (8 * byte));
  return frame + message.payload;
}

std::string SocketAccept(absl::string_view key) {
  const std::string salted = absl::StrCat(key, "258EAFA5-E914-47DA-95CA-C5AB0DC85B11");
  std::array<unsigned char, SHA_DIGEST_LENGTH> hash{};
  SHA1(reinterpret_cast<const unsigned char*>(salted.data()), salted.size(), hash.data());
  return absl::Base64Escape({reinterpret_cast<const char*>(hash.data()), hash.size()});
}

SocketReader::SocketReader(bool deflates) {
  if (!deflates) return;
  inflater_ = std::make_unique<z_stream>();
  inflateInit2(inflater_.get(), -MAX_WBITS);
}

SocketReader::~SocketReader() {
  if (inflater_) inflateEnd(inflater_.get());
}

absl::StatusOr<std::optional<SocketMessage>> SocketReader::Next() {
  for (;;) {
    ASSIGN_OR_RETURN(std::optional<Frame> frame, NextFrame());
    if (!frame) return std::nullopt;
    const uint8_t bits = frame->first_byte;
    const uint8_t opcode = bits & kOpcodeBits;
    const bool may_be_deflated = inflater_ && (opcode == SocketMessage::kText || opcode == SocketMessage::kBinary);
    if ((bits & kUnusedBits) != 0 || ((bits & kDeflatedBit) != 0 && !may_be_deflated) || (opcode & ~kControlBit) > 2)
      return Breach();
    if ((opcode & kControlBit) != 0) {
      if ((bits & kFinalBit) == 0 || frame->payload.size() > kLongestShortPayload) return Breach();
      return SocketMessage{static_cast<SocketMessage::Opcode>(opcode), std::move(frame->payload)};
    }
    if (begun_.has_value() != (opcode == 0)) return Breach();
    if (!begun_) begun_ = Frame{bits};
    begun_->payload += frame->payload;
    if (begun_->payload.size() > kMaxBodySize) return Breach();
    if ((bits & kFinalBit) == 0) continue;
    Frame whole = *std::exchange(begun_, std::nullopt);
    if ((whole.first_byte & kDeflatedBit) != 0) {
      ASSIGN_OR_RETURN(whole.payload, Inflate(std::move(whole.payload)));
    }
    return SocketMessage{static_cast<SocketMessage::Opcode>(whole.first_byte & kOpcodeBits), std::move(whole.payload)};
  }
}

absl::StatusOr<std::optional<SocketReader::Frame>> SocketReader::NextFrame() {
  if (position_ >= unread_.size() - position_) unread_.erase(0, std::exchange(position_, 0));
  const absl::string_view rest = absl::string_view(unread_).substr(position_);
  const auto byte = [&](size_t at) { return static_cast<uint8_t>(rest[at]); };
  if (rest.size() < 2) return std::nullopt;
  uint64_t size = byte(1) & ~kMaskedBit;
  const size_t mask_at = 2 + (size <= kLongestShortPayload ? 0 : (size == 126 ? 2 : 8));
  const size_t payload_at = mask_at + ((byte(1) & kMaskedBit) != 0 ? 4 : 0);
  if (rest.size() < payload_at) return std::nullopt;
  if (mask_at > 2) size = 0;
  for (size_t at = 2; at < mask_at; ++at) size = (size << 8) | byte(at);
  if (size > kMaxBodySize) return Breach();
  if (rest.size() < payload_at + size) return std::nullopt;
  Frame frame{byte(0), std::string(rest.substr(payload_at, size))};
  for (size_t at = 0; payload_at > mask_at && at < size; ++at)
    frame.payload[at] = static_cast<char>(frame.payload[at] ^ rest[mask_at + (at % 4)]);
  position_ += payload_at + size;
  return frame;
}

absl::StatusOr<std::string> SocketReader::Inflate(std::string deflated) {
  deflated.append("\0\0\xff\xff", 4);
  z_stream& stream = *inflater_;
  stream.next_in = reinterpret_cast<Bytef*>(deflated.data());
  stream.avail_in = deflated.size();
  std::string inflated;
  std::array<char, 16384> buffer{};
  for (stream.avail_out = 0; stream.avail_out == 0;) {
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = buffer.size();
    const int outcome = inflate(&stream, Z_SYNC_FLUSH);
    inflated.append(buffer.data(), buffer.size() - stream.avail_out);
    if ((outcome < 0 && outcome != Z_BUF_ERROR) || inflated.size() > kMaxBodySize) return Breach();
    if (outcome != Z_STREAM_END) continue;
    inflateReset(&stream);
    break;
  }
  return inflated;
}

}  // namespace retake
