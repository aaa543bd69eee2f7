#include "harness/proxy/channel.h"

#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include <openssl/err.h>
#include <openssl/ssl.h>

#include "harness/proxy/certificate.h"

namespace retake {
namespace {

constexpr size_t kChannelPiece = size_t{64} << 10;

}  // namespace

Channel::Channel(Descriptor socket) : socket_(std::move(socket)), tls_(nullptr, SSL_free) {}

std::string Channel::Read() {
  std::array<char, kChannelPiece> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  if (may_begin_tls_ && Moved(recv(fd(), buffer.data(), 1, MSG_PEEK)) == 0) return "";
  if (std::exchange(may_begin_tls_, false) && buffer[0] == SSL3_RT_HANDSHAKE) {
    tls_.reset(SSL_new(ProxyTls()));
    SSL_set_fd(tls_.get(), fd());
    SSL_set_accept_state(tls_.get());
  }
  std::string bytes;
  ERR_clear_error();
  while (const size_t count = Moved(tls_ ? SSL_read(tls_.get(), buffer.data(), buffer.size())
                                         : recv(fd(), buffer.data(), buffer.size(), 0))) {
    bytes.append(buffer.data(), count);
  }
  return bytes;
}

void Channel::Flush() {
  while (backlog() > 0 && !broken_) {
    const char* next = unsent_.data() + sent_;
    const size_t size = std::min(backlog(), 16 * kChannelPiece);
    ERR_clear_error();
    const size_t count =
        Moved(tls_ ? SSL_write(tls_.get(), next, static_cast<int>(size)) : send(fd(), next, size, MSG_NOSIGNAL));
    if (count == 0) break;
    sent_ += count;
  }
  if (sent_ >= backlog()) unsent_.erase(0, std::exchange(sent_, 0));
}

bool Channel::speaks_http2() const {
  const unsigned char* name = nullptr;
  unsigned size = 0;
  if (tls_) SSL_get0_alpn_selected(tls_.get(), &name, &size);
  return absl::string_view(reinterpret_cast<const char*>(name), size) == "h2";
}

size_t Channel::Moved(ssize_t result) {
  if (result > 0) return result;
  const int error = tls_ ? SSL_get_error(tls_.get(), static_cast<int>(result)) : 0;
  const bool waits = tls_ ? error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE
                          : result < 0 && (errno == EAGAIN || errno == EINTR);
  broken_ = broken_ || !waits;
  return 0;
}

}  // namespace retake
