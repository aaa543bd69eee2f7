#include "service/grpc/listen_address.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <filesystem>

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "base/files.h"

namespace retake {

absl::StatusOr<ListenAddress> ListenAddress::Parse(absl::string_view text) {
  absl::Status malformed =
      absl::InvalidArgumentError(absl::StrCat("an address is HOST:PORT or unix:PATH, not \"", text, "\""));
  ListenAddress address;
  if (absl::ConsumePrefix(&text, "unix://") || absl::ConsumePrefix(&text, "unix:")) {
    address.socket_path = std::string(text);
    if (text.size() >= sizeof(sockaddr_un::sun_path)) {
      return absl::InvalidArgumentError(
          absl::StrCat(text, ": a unix socket's path has at most ", sizeof(sockaddr_un::sun_path) - 1, " bytes"));
    }
    return text.empty() ? absl::StatusOr<ListenAddress>(malformed) : address;
  }
  const size_t colon = text.rfind(':');
  const bool has_host = colon != absl::string_view::npos;
  address.host = std::string(text.substr(0, has_host ? colon : 0));
  // For a name with two addresses, gRPC is content to get one, and would share the port with another server.
  if (address.host.empty() || address.host == "localhost") address.host = "127.0.0.1";
  const bool bracketed = address.host.starts_with('[') && address.host.ends_with(']');
  if (!absl::SimpleAtoi(text.substr(has_host ? colon + 1 : 0), &address.port) || address.port < 0 ||
      address.port > 65535 || (absl::StrContains(address.host, ':') && !bracketed)) {
    return malformed;
  }
  return address;
}

std::string ListenAddress::Target() const {
  return socket_path.empty() ? absl::StrCat(host, ":", port) : "unix:" + socket_path;
}

bool ListenAddress::IsLocal() const {
  in_addr ip{};
  return !socket_path.empty() || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &ip) == 1 && ntohl(ip.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

absl::Status ListenAddress::CheckUnused() const {
  if (socket_path.empty()) return absl::OkStatus();
  std::error_code ignored;
  if (std::filesystem::exists(socket_path, ignored) && !std::filesystem::is_socket(socket_path, ignored)) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot listen on ", Target(), ": it exists, and is not a socket"));
  }
  sockaddr_un address{.sun_family = AF_UNIX};
  socket_path.copy(address.sun_path, socket_path.size());
  const Descriptor probe(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (connect(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat("cannot listen on ", Target(), ": Address already in use"));
}

}  // namespace retake
