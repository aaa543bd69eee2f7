#pragma once

#include <string>

#include <absl/time/time.h>

#include "base/status.h"

namespace retake {

// The scheme, host and port of an http or https URL. Any other gives INVALID_ARGUMENT.
absl::StatusOr<std::string> OriginOfServer(const std::string& url);

// Whether a GET of `url` is answered by `deadline`, with any status but a gateway's "not yet" (502 to 504).
// For https it is enough that the connection is accepted.
bool ServerAnswers(const std::string& url, absl::Time deadline);

}  // namespace retake
