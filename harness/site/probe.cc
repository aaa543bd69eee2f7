#include "harness/site/probe.h"

#include <netdb.h>
#include <sys/socket.h>

#include <memory>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>
#include <boost/url/parse.hpp>

#include "base/files.h"

namespace retake {
namespace {

Descriptor Connect(const addrinfo& address, absl::Time deadline) {
  Descriptor connection(socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const timeval patience = absl::ToTimeval(std::max(deadline - absl::Now(), absl::Milliseconds(1)));
  for (const int option : {SO_SNDTIMEO, SO_RCVTIMEO}) {
    setsockopt(connection.get(), SOL_SOCKET, option, &patience, sizeof patience);
  }
  return connect(connection.get(), address.ai_addr, address.ai_addrlen) == 0 ? std::move(connection) : Descriptor();
}

bool AnswersRequest(const Descriptor& connection, const boost::urls::url_view& url) {
  const std::string request =
      absl::StrCat("GET ", url.encoded_path().empty() ? "/" : "", std::string(url.encoded_target()),
                   " HTTP/1.1\r\nHost: ", std::string(url.encoded_host_and_port()),
                   "\r\nAccept: text/html\r\nConnection: close\r\n\r\n");
  std::string start(sizeof "HTTP/1.1 200" - 1, '\0');
  if (send(connection.get(), request.data(), request.size(), MSG_NOSIGNAL) < 0 ||
      recv(connection.get(), start.data(), start.size(), MSG_WAITALL) != std::ssize(start)) {
    return false;
  }
  return start.starts_with("HTTP/") && !start.ends_with("502") && !start.ends_with("503") && !start.ends_with("504");
}

}  // namespace

absl::StatusOr<std::string> OriginOfServer(const std::string& url) {
  using boost::urls::scheme;
  const auto parsed = boost::urls::parse_uri(url);
  if (!parsed || parsed->encoded_host().empty() ||
      (parsed->scheme_id() != scheme::http && parsed->scheme_id() != scheme::https)) {
    return absl::InvalidArgumentError(absl::StrCat("\"", url, "\" is not an http or https URL"));
  }
  return std::string(parsed->encoded_origin());
}

bool ServerAnswers(const std::string& url, absl::Time deadline) {
  const auto parsed = boost::urls::parse_uri(url);
  if (!parsed) return false;
  // Browsers take every name under .localhost as loopback. The system's resolver may not.
  const std::string host = parsed->host_address().ends_with(".localhost") ? "localhost" : parsed->host_address();
  const bool secure = parsed->scheme_id() == boost::urls::scheme::https;
  const std::string port = parsed->has_port() ? std::string(parsed->port()) : secure ? "443" : "80";

  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), port.c_str(), &wanted, &found) != 0) return false;
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  for (; found != nullptr; found = found->ai_next) {
    const Descriptor connection = Connect(*found, deadline);
    if (connection.get() >= 0 && (secure || AnswersRequest(connection, *parsed))) return true;
  }
  return false;
}

}  // namespace retake
