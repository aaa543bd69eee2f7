#pragma once

#include <string>

#include "base/files.h"

namespace retake::http {

// A TCP socket that listens.
struct Listener {
  // Takes the spellings of ServerOptions::address. With `loopback_only`, any other address is PERMISSION_DENIED.
  static absl::StatusOr<Listener> Bind(absl::string_view address, bool loopback_only);

  Descriptor socket;
  // As in a URL, so an IPv6 address has brackets.
  std::string host;
  int port = 0;
  bool loopback = false;
};

}  // namespace retake::http
