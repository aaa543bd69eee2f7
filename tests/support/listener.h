#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>

#include <string>

#include "tests/support/support.h"

namespace retake {

// A socket on a free loopback port. Connections to it succeed, and hear nothing unless the test accepts them.
class LoopbackListener {
 public:
  LoopbackListener() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(socket_.get(), generic, size) != 0 || listen(socket_.get(), 4) != 0 ||
        getsockname(socket_.get(), generic, &size) != 0) {
      Must(ErrnoStatus("listening on loopback"));
    }
    address_ = "127.0.0.1:" + std::to_string(ntohs(address.sin_port));
  }

  const std::string& address() const { return address_; }
  Descriptor Accept() const { return Descriptor(accept(socket_.get(), nullptr, nullptr)); }

 private:
  Descriptor socket_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  std::string address_;
};

}  // namespace retake
