#pragma once

#include <string>

#include "base/status.h"

namespace retake {

// Where the gRPC service listens: a unix socket, or else a host and a port.
struct ListenAddress {
  // Takes "HOST:PORT", "[::1]:PORT", ":PORT" or "PORT" for loopback, and "unix:PATH".
  static absl::StatusOr<ListenAddress> Parse(absl::string_view text);

  // As gRPC spells it, for servers and clients alike.
  std::string Target() const;

  // Whether only this machine can reach it.
  bool IsLocal() const;

  // Fails if another server is listening on its unix socket, which gRPC would take over in silence.
  absl::Status CheckUnused() const;

  std::string socket_path;
  std::string host;
  int port = 0;
};

}  // namespace retake
