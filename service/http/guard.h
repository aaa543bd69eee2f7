#pragma once

#include <string>

#include "service/http/server.h"

namespace retake::http {

// Decides who may use a route. Besides strangers on the network, it keeps out the pages that the user's own browser
// has open: they can reach loopback too.
struct Guard {
  // UNAUTHENTICATED or PERMISSION_DENIED, with the reason, if the request may not go on.
  absl::Status Check(const Request& request, Access access) const;

  std::string token;
  // The host that the server was told to listen on.
  std::string host;
  bool loopback = true;
};

// A token that nobody can guess.
std::string RandomToken();

}  // namespace retake::http
