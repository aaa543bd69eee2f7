#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "service/disk_health.h"
#include "service/grpc/grpc_server.h"
#include "service/http/session_pages.h"
#include "service/visible/browser_routes.h"

namespace retake {

struct ServiceOptions {
  RegistryOptions sessions;
  // Its token, its TLS files and its leave to be insecure hold for HTTP too.
  GrpcServerOptions grpc;
  // Empty: no HTTP.
  std::string http_address;
};

// What `retake serve` runs: the registry of sessions, and its gRPC and HTTP front doors.
class Service {
 public:
  static absl::StatusOr<std::unique_ptr<Service>> Start(ServiceOptions options);

  // Ends the open sessions and finishes their transcripts, and then stops listening.
  ~Service();

  // Fails health checks, and opens no new session. Those that are open go on.
  void Drain();

  // Whether any session or replay has a browser open.
  bool busy() const { return registry_->capacity().used() > 0; }

  const std::string& grpc_address() const { return grpc_->address(); }
  std::string http_url() const { return http_ ? http_->url() : ""; }

 private:
  Service() = default;

  absl::Status StartHttp(const ServiceOptions& options);
  // Why health checks fail. Empty if they pass.
  std::string Ailment() const;
  void PublishHealth();

  std::unique_ptr<http::SessionPages> pages_;
  std::unique_ptr<Registry> registry_;
  std::unique_ptr<GrpcServer> grpc_;
  std::unique_ptr<BrowserRoutes> browser_routes_;
  std::unique_ptr<http::Server> http_;
  // Keeps a health that was read earlier from being published later.
  std::mutex health_mutex_;
  std::unique_ptr<DiskHealth> disk_;
};

}  // namespace retake
