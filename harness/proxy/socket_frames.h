#pragma once

// The frames of a WebSocket, as RFC 6455 and RFC 7692 have them.

#include <zlib.h>

#include <memory>
#include <optional>
#include <string>

#include "base/status.h"

namespace retake {

struct SocketMessage {
  enum Opcode : uint8_t { kText = 1, kBinary = 2, kReserved = 3, kClose = 8, kPing = 9, kPong = 10 };

  Opcode opcode;
  std::string payload;
};

// A message as a server sends it, in one frame.
std::string SocketFrame(const SocketMessage& message);

// The Sec-WebSocket-Accept that answers a Sec-WebSocket-Key.
std::string SocketAccept(absl::string_view key);

// Makes whole, uncompressed messages of one direction's bytes.
class SocketReader {
 public:
  // `deflates` says whether permessage-deflate was agreed on.
  explicit SocketReader(bool deflates);
  ~SocketReader();

  void Add(absl::string_view bytes) { unread_.append(bytes.data(), bytes.size()); }

  // Nothing if more bytes are needed. INVALID_ARGUMENT for a breach of the protocol, or a message of over 64 MiB.
  absl::StatusOr<std::optional<SocketMessage>> Next();

 private:
  struct Frame {
    uint8_t first_byte;
    std::string payload;
  };

  absl::StatusOr<std::optional<Frame>> NextFrame();
  absl::StatusOr<std::string> Inflate(std::string deflated);

  std::string unread_;
  size_t position_ = 0;
  // The frames so far of a message that has several.
  std::optional<Frame> begun_;
  std::unique_ptr<z_stream> inflater_;
};

}  // namespace retake
