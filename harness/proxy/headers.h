#pragma once

#include <absl/strings/string_view.h>

#include "retake/v1/settings.pb.h"

namespace retake {

using Headers = google::protobuf::RepeatedPtrField<v1::HttpHeader>;

// The value of the first header with this name, in any case. Empty if there is none.
absl::string_view HeaderValue(const Headers& headers, absl::string_view name);

void AddHeader(Headers& headers, absl::string_view name, absl::string_view value);
void RemoveHeader(Headers& headers, absl::string_view name);

// Adds a line of an HTTP/1 head, or its continuation. A malformed one is left out, as browsers leave it out.
void AddHeaderLine(Headers& headers, absl::string_view line);

// The lines of an HTTP/1 head, and the empty one that ends it.
std::string HeaderLines(const Headers& headers);

// Whether a response with these headers is one that a browser saves, when a frame navigates to it.
bool IsDownload(const Headers& headers);

// The headers without those that concern only one connection, or the size of the body on it.
Headers EndToEndHeaders(Headers headers);

}  // namespace retake
