#pragma once

#include <string>

#include <absl/functional/function_ref.h>
#include <grpcpp/server_context.h>

#include "base/status.h"

namespace retake {

// Runs `handler` if the caller has brought `token`, or if that is empty, and words its status for gRPC.
grpc::Status HandleCall(const grpc::ServerContext& context, const std::string& token,
                        absl::FunctionRef<absl::Status()> handler);

// Sends one message of a stream. CANCELLED if the client has gone.
template <typename Stream, typename Message>
absl::Status Send(Stream& stream, const Message& message) {
  return stream.Write(message) ? absl::OkStatus() : absl::CancelledError("the client has gone");
}

}  // namespace retake
