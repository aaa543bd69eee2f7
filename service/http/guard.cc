#include "service/http/guard.h"

#include <arpa/inet.h>

#include <random>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <openssl/crypto.h>

namespace retake::http {
namespace {

// Whether no stranger can own the name in a Host header, and so point it at this server (DNS rebinding).
bool IsLocalName(absl::string_view authority, absl::string_view own_host) {
  if (absl::StartsWith(authority, "[")) return true;
  const std::string name(authority.substr(0, authority.find(':')));
  in_addr address{};
  return !name.empty() && (name == own_host || !absl::StrContains(name, '.') || absl::EndsWith(name, ".localhost") ||
                           inet_pton(AF_INET, name.c_str(), &address) == 1);
}

std::string OfferedToken(const Request& request) {
  constexpr absl::string_view kScheme = "Bearer ";
  const std::string header = ValueOf(request.headers, "authorization");
  if (!absl::StartsWithIgnoreCase(header, kScheme)) return ValueOf(request.query, "token");
  return std::string(absl::StripAsciiWhitespace(header.substr(kScheme.size())));
}

}  // namespace

absl::Status Guard::Check(const Request& request, Access access) const {
  if (access == Access::kPublic) return absl::OkStatus();

  // On a network a server has names that it does not know, and there the token does this job.
  const std::string authority = absl::AsciiStrToLower(ValueOf(request.headers, "host"));
  if ((loopback || token.empty()) && !IsLocalName(authority, host)) {
    return absl::PermissionDeniedError("this server does not answer to that Host; use its address");
  }
  if (request.headers.contains("origin")) {
    const std::string origin = absl::AsciiStrToLower(request.headers.at("origin"));
    if (origin != "http://" + authority && origin != "https://" + authority) {
      return absl::PermissionDeniedError("this server takes no requests from another Origin");
    }
  }

  if (token.empty()) {
    if (access == Access::kGuarded) return absl::OkStatus();
    return absl::PermissionDeniedError(
        "this route needs a token, even on loopback: start the server with RETAKE_TOKEN");
  }
  const std::string offered = OfferedToken(request);
  if (offered.size() == token.size() && CRYPTO_memcmp(offered.data(), token.data(), token.size()) == 0) {
    return absl::OkStatus();
  }
  return absl::UnauthenticatedError(
      offered.empty() ? "a token is needed: send \"Authorization: Bearer TOKEN\", or add ?token=TOKEN to the URL"
                      : "the token is wrong");
}

std::string RandomToken() {
  std::random_device random("/dev/urandom");
  std::string token;
  for (int word = 0; word < 4; ++word) absl::StrAppend(&token, absl::Hex(random(), absl::kZeroPad8));
  return token;
}

}  // namespace retake::http
