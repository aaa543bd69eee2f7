#pragma once

#include <optional>
#include <string>

#include <absl/strings/string_view.h>

#include "harness/proxy/headers.h"
#include "recorder/secrets.h"
#include "retake/v1/tape.pb.h"

namespace retake {

inline bool IsPreflight(const v1::Exchange& exchange) {
  return !HeaderValue(exchange.request_headers(), "access-control-request-method").empty();
}

// Whether a request may change something on its server.
inline bool IsWrite(const v1::Exchange& exchange) {
  return exchange.method() != "GET" && exchange.method() != "HEAD" && exchange.method() != "OPTIONS";
}

// Whether nothing waits for a request of this resource type, so that the step in which it ends can vary.
bool IsAside(absl::string_view resource_type);

// An exchange with the content of its blobs.
struct Message {
  bool is_redirect() const {
    return exchange.status() / 100 == 3 && !HeaderValue(exchange.response_headers(), "location").empty();
  }

  // Whether the response is one that a browser saves, when a frame navigates to it.
  bool is_download() const;

  // The start of a response that is text, on one line.
  std::string Excerpt() const;

  v1::Exchange exchange;
  std::string request_body;
  std::string response_body;
  // The request was sent while a secret was being typed, so the tape has no more of it than a replay needs to find it.
  bool withheld = false;
  // The prefix of a secret that the request may hold, and so its response too.
  std::optional<Secrets::Replacement> secret_prefix;
};

// The usual words for a status, such as "Not Found". Empty for an unknown one.
std::string ReasonPhrase(uint32_t status);

// The media type for a file's name.
absl::string_view MediaTypeOf(absl::string_view name);

}  // namespace retake
