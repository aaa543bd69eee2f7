#pragma once

#include <curl/curl.h>

#include <functional>
#include <memory>

#include "harness/proxy/call.h"
#include "harness/proxy/permit.h"
#include "harness/proxy/routes.h"

namespace retake {

// Serves one call as its permit says, between the browser, the server and the session. It runs on the proxy's thread,
// and ends with its call.
class Relay {
 public:
  // Its pointers outlive the relay.
  struct Setup {
    std::shared_ptr<Call> call;
    Permit permit;
    CURLM* multi;
    const Routes* routes;
    std::function<void(std::variant<ServerAnswer, v1::StreamEvent>)> tell;
  };

  virtual ~Relay() = default;

  // Does what has become possible. Returns when it must be called again at the latest.
  virtual absl::Time Work() = 0;

  // Gives the page an event of the stream.
  virtual void Hand(const v1::StreamEvent& event) = 0;

  // A socket to watch that libcurl does not. Its `events` are 0 if there is none.
  virtual curl_waitfd Watched() const { return {}; }
};

std::unique_ptr<Relay> RelayResponse(Relay::Setup setup);
std::unique_ptr<Relay> RelaySocket(Relay::Setup setup);

}  // namespace retake
