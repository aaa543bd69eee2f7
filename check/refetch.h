#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include <absl/time/time.h>

#include "harness/network/http.h"

namespace retake {

struct RefetchOptions {
  // For each request.
  absl::Duration timeout;
  bool ignore_certificate_errors = false;
  // They may name a proxy, or map hosts.
  std::vector<std::string> browser_flags;
  std::stop_token stop;
};

// Sends each message's request without a browser, several at a time, and follows no redirect. `accept` gets its place
// in `messages`, and the message with its decoded response. False as soon as a request fails or is not accepted.
bool Refetch(std::vector<Message> messages, const RefetchOptions& options,
             const std::function<bool(size_t place, const Message& answered)>& accept);

}  // namespace retake
