#pragma once

// A token is a credential that a server gave the page: a session cookie, a bearer token, or the signature of a JWT.

#include <string>
#include <vector>

#include <absl/strings/string_view.h>

#include "base/status.h"
#include "recorder/recording.h"

namespace retake {

// The marks of the tokens in a header that the tape leaves out, be it a request's or a Set-Cookie.
// A Cookie or an Authorization that has none gets one empty mark, so the tape tells that the request carried it.
std::vector<v1::TokenMark> MarkTokens(absl::string_view header, absl::string_view value);

// Whether a header's name says that it carries a credential.
bool IsCredentialHeader(absl::string_view name);

struct FoundTokens {
  // In the order of their first appearance, and without percent-encoding.
  std::vector<std::string> tokens;
  // Cookie values that are JSON in Base64 and have tokens inside.
  std::vector<std::string> envelopes;
};

absl::StatusOr<FoundTokens> FindTokens(const Recording& recording);

}  // namespace retake
