#pragma once

#include <functional>
#include <memory>
#include <string>

#include "harness/proxy/channel.h"
#include "harness/proxy/headers.h"

namespace retake {

// A request that the browser has made of the proxy, and the way back for its response.
class Call {
 public:
  virtual ~Call() = default;

  // The headers must be end to end. With 101, what Write is given goes out as it is.
  virtual void Begin(uint32_t status, const Headers& response_headers, bool has_body) = 0;
  virtual void Write(absl::string_view bytes) = 0;
  // A response that is `broken` fails in the browser.
  virtual void End(bool broken) = 0;

  // How many bytes the browser has yet to take.
  virtual size_t backlog() const = 0;
  // The response has ended, or the browser has given it up. The calls above then do nothing.
  virtual bool is_over() const = 0;

  bool is_upgrade() const { return !HeaderValue(headers, "sec-websocket-key").empty(); }

  std::string method;
  // Such as "https://example.com:8443", with "http" or "https" for a WebSocket too.
  std::string origin;
  std::string path;
  Headers headers;
  // For an upgrade, what the browser has sent since, until it is taken.
  std::string body;
};

// Speaks one version of HTTP on a channel.
class Protocol {
 public:
  using Listener = std::function<void(const std::shared_ptr<Call>&)>;

  virtual ~Protocol() = default;

  // Takes the browser's next bytes, and tells of each request that is now whole.
  virtual void Receive(absl::string_view bytes, const Listener& on_call) = 0;
  // Writes what is due to the channel.
  virtual void Send() {}
};

// What a connection begins with. It takes CONNECT, and goes on to HTTP/2 if the browser chooses that in the tunnel.
// `channel` must outlive either. Their calls may live longer, and are then over.
std::unique_ptr<Protocol> SpeakHttp1(Channel& channel);
std::unique_ptr<Protocol> SpeakHttp2(Channel& channel);

}  // namespace retake
