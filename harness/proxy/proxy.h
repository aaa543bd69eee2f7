#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/status.h"
#include "harness/proxy/permit.h"

namespace retake {

// The proxy on loopback through which one browser reaches its servers, so that a session can give the page a stream
// piece by piece. It serves only requests with a ticket that the session has admitted, and so no other program.
//
// It has a thread of its own. Its methods are thread-safe, and none waits.
class Proxy {
 public:
  // It takes the way to servers that `browser_flags` ask for: see Routes. `ring` is called on the proxy's thread when
  // there is news, before the browser hears of it.
  static absl::StatusOr<std::shared_ptr<Proxy>> Start(const std::vector<std::string>& browser_flags,
                                                      std::function<void()> ring);
  virtual ~Proxy() = default;

  // Such as "http://127.0.0.1:40000".
  virtual std::string url() const = 0;
  // The flag with which a browser trusts the proxy's certificate.
  static std::string TrustFlag();

  // A ticket that nobody can guess.
  static std::string NewTicket();

  // A WebSocket's handshake waits a while for its permit. Any other request must come after its own.
  virtual void Admit(const std::string& ticket, Permit permit) = 0;
  // Gives the page an event of a stream, once its request has come.
  virtual void Hand(const std::string& ticket, v1::StreamEvent event) = 0;
  // The permit ends soon. A request that is under way goes on, as a beacon must.
  virtual void Release(const std::string& ticket) = 0;

  virtual std::vector<ProxyNews> TakeNews() = 0;
};

}  // namespace retake
