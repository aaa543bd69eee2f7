#include "service/grpc/call.h"

#include <absl/strings/match.h>
#include <openssl/crypto.h>

#include "base/text.h"

namespace retake {
namespace {

// A status travels percent-encoded in a trailer, and past 8 KiB a client loses its code.
constexpr size_t kLongestStatusMessage = 2000;

bool BringsToken(const grpc::ServerContext& context, const std::string& token) {
  constexpr absl::string_view kScheme = "Bearer ";
  const auto header = context.client_metadata().find("authorization");
  if (header == context.client_metadata().end()) return false;
  const absl::string_view value(header->second.data(), header->second.size());
  return absl::StartsWithIgnoreCase(value, kScheme) && value.size() == kScheme.size() + token.size() &&
         CRYPTO_memcmp(value.data() + kScheme.size(), token.data(), token.size()) == 0;
}

}  // namespace

grpc::Status HandleCall(const grpc::ServerContext& context, const std::string& token,
                        absl::FunctionRef<absl::Status()> handler) {
  if (!token.empty() && !BringsToken(context, token)) {
    return {grpc::UNAUTHENTICATED, "this service needs its token, as the metadata \"authorization: Bearer TOKEN\""};
  }
  const absl::Status status = handler();
  return {static_cast<grpc::StatusCode>(status.code()), Shorten(status.message(), kLongestStatusMessage)};
}

}  // namespace retake
