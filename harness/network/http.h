#pragma once

#include <string>

#include <absl/strings/string_view.h>

#include "retake/v1/tape.pb.h"

namespace retake {

using Headers = google::protobuf::RepeatedPtrField<v1::HttpHeader>;

// The value of the first header with this name, in any case. Empty if there is none.
absl::string_view HeaderValue(const Headers& headers, absl::string_view name);

void AddHeader(Headers& headers, absl::string_view name, absl::string_view value);
void RemoveHeader(Headers& headers, absl::string_view name);

inline bool IsPreflight(const v1::Exchange& exchange) {
  return !HeaderValue(exchange.request_headers(), "access-control-request-method").empty();
}

// An exchange with the content of its blobs.
struct Message {
  bool is_redirect() const {
    return exchange.status() / 100 == 3 && !HeaderValue(exchange.response_headers(), "location").empty();
  }

  // Whether the response is one that a browser saves, when a frame navigates to it.
  bool is_download() const;

  v1::Exchange exchange;
  std::string request_body;
  std::string response_body;
};

// The media type for a file's name.
absl::string_view MediaTypeOf(absl::string_view name);

}  // namespace retake
