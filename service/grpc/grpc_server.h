#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "service/sessions/registry.h"

namespace retake {

struct GrpcServerOptions {
  // As ListenAddress::Parse takes it. Port 0 takes a free one.
  std::string address;
  // If set, every call but a health check or reflection must bring it.
  std::string token;
  // PEM files. If they are set, the server speaks TLS alone.
  std::filesystem::path certificate;
  std::filesystem::path private_key;
  // Allows an address that other machines can reach without TLS and a token.
  bool insecure = false;
};

// Serves BrowserService and ReplayService, with gRPC's health checks and reflection.
class GrpcServer {
 public:
  // `registry` must outlive the server.
  static absl::StatusOr<std::unique_ptr<GrpcServer>> Start(const GrpcServerOptions& options, Registry& registry);

  // Gives the calls in progress a moment to send their replies, and cancels the rest.
  ~GrpcServer();

  // What a client connects to, with the port that was bound.
  const std::string& address() const;

  // Makes health checks answer SERVING or NOT_SERVING. Calls are served either way.
  void SetHealthy(bool healthy);

 private:
  struct State;
  explicit GrpcServer(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace retake
