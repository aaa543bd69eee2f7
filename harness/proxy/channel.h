#pragma once

#include <memory>
#include <string>

#include <absl/strings/string_view.h>
#include <openssl/types.h>

#include "base/files.h"

namespace retake {

// The bytes of one connection from the browser, plain or inside TLS. No call blocks.
class Channel {
 public:
  explicit Channel(Descriptor socket);

  // What has come since the last call.
  std::string Read();
  // Queues the bytes for Flush.
  void Write(absl::string_view bytes) { unsent_.append(bytes.data(), bytes.size()); }
  void Flush();

  // What follows is TLS if it begins as TLS does.
  void BeginTunnel() { may_begin_tls_ = true; }
  // Closes the connection once all is written.
  void Close() { closing_ = true; }

  bool is_closed() const { return broken_ || (closing_ && backlog() == 0); }
  bool is_tls() const { return tls_ != nullptr; }
  bool speaks_http2() const;
  size_t backlog() const { return unsent_.size() - sent_; }
  int fd() const { return socket_.get(); }

 private:
  // Takes what a read or a write returned, and gives the number of bytes.
  size_t Moved(ssize_t result);

  Descriptor socket_;
  std::unique_ptr<SSL, void (*)(SSL*)> tls_;
  std::string unsent_;
  size_t sent_ = 0;
  bool may_begin_tls_ = false;
  bool closing_ = false;
  bool broken_ = false;
};

}  // namespace retake
