#include "service/service.h"

namespace retake {

absl::StatusOr<std::unique_ptr<Service>> Service::Start(ServiceOptions options) {
  std::unique_ptr<Service> service(new Service);
  if (!options.http_address.empty()) {
    service->pages_ = std::make_unique<http::SessionPages>(options.sessions.folder);
    options.sessions.on_progress = std::bind_front(&http::SessionPages::Progressed, service->pages_.get());
    options.sessions.on_end = std::bind_front(&http::SessionPages::Ended, service->pages_.get());
  }
  service->disk_ =
      std::make_unique<DiskHealth>(options.sessions.folder, std::bind_front(&Service::PublishHealth, service.get()));
  options.sessions.session.on_write_failure = std::bind_front(&DiskHealth::NoteFailure, service->disk_.get());
  ASSIGN_OR_RETURN(service->registry_, Registry::Create(options.sessions));
  ASSIGN_OR_RETURN(service->grpc_, GrpcServer::Start(options.grpc, *service->registry_));
  if (service->pages_) RETURN_IF_ERROR(service->StartHttp(options));
  return service;
}

absl::Status Service::StartHttp(const ServiceOptions& options) {
  ASSIGN_OR_RETURN(http_, http::Server::Listen({.address = options.http_address,
                                                .token = options.grpc.token,
                                                .certificate = options.grpc.certificate,
                                                .private_key = options.grpc.private_key,
                                                .insecure = options.grpc.insecure}));
  const auto health = [this](const http::Request&) {
    const std::string ailment = Ailment();
    return ailment.empty() ? http::Response{.body = "ok\n"} : http::Response{.body = ailment + "\n", .status = 503};
  };
  http_->Route("GET", "/healthz", health, http::Access::kPublic);
  http_->Route("GET", "/metrics", [this](const http::Request&) {
    return http::Response{Metrics::kContentType, registry_->metrics().Render(registry_->capacity())};
  });
  pages_->AddRoutes(*http_);
  browser_routes_ = std::make_unique<BrowserRoutes>(*registry_);
  browser_routes_->AddTo(*http_);
  http_->Start();
  return absl::OkStatus();
}

void Service::Drain() {
  registry_->capacity().Drain();
  PublishHealth();
}

std::string Service::Ailment() const {
  return registry_->capacity().draining() ? "draining" : disk_->failing() ? "transcripts cannot be written" : "";
}

void Service::PublishHealth() {
  const std::lock_guard lock(health_mutex_);
  if (grpc_) grpc_->SetHealthy(Ailment().empty());
}

Service::~Service() {
  if (registry_) registry_->Stop();
  // The calls that these still serve may use the members that come after them.
  http_.reset();
  std::unique_lock lock(health_mutex_);
  const std::unique_ptr<GrpcServer> grpc = std::move(grpc_);
  lock.unlock();
}

}  // namespace retake
