#include <grpcpp/create_channel.h>

#include "base/files.h"
#include "retake/v1/browser_service.grpc.pb.h"
#include "service/bench/player.h"

namespace retake {
namespace {

constexpr size_t kMaxAuthorityBytes = size_t{8} << 20;

// A round is one Drive stream, so that it stays on one service behind a load balancer and leaves no session behind.
class RemotePlayer : public Player {
 public:
  RemotePlayer(ServiceAddress service, const std::shared_ptr<grpc::ChannelCredentials>& credentials)
      : service_(std::move(service)),
        stub_(v1::BrowserService::NewStub(grpc::CreateChannel(service_.target, credentials))) {}

  absl::Status Play(const FlowPlan& plan, const Listener& on_step) override {
    grpc::ClientContext context;
    if (!service_.token.empty()) context.AddMetadata("authorization", "Bearer " + service_.token);
    const std::stop_callback cancel(plan.stop, [&] { context.TryCancel(); });
    const auto stream = stub_->Drive(&context);
    absl::Status status;
    for (size_t i = 0; i < plan.actions.size() && status.ok(); ++i) {
      v1::DriveRequest request;
      *request.mutable_action() = plan.actions[i];
      v1::DriveResponse response;
      if (!stream->Write(request) || !stream->Read(&response)) break;
      status = response.has_step() ? on_step(i, response.step())
                                   : WithContext(absl::AbortedError(response.refusal().message()), plan.places[i]);
    }
    stream->WritesDone();
    const grpc::Status ended = stream->Finish();
    const absl::Status failure(static_cast<absl::StatusCode>(ended.error_code()), ended.error_message());
    status.Update(WithContext(failure, "the service at " + service_.target));
    return status;
  }

 private:
  const ServiceAddress service_;
  const std::unique_ptr<v1::BrowserService::Stub> stub_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Player>> MakeRemotePlayer(const ServiceAddress& service) {
  if (service.authority.empty()) return std::make_unique<RemotePlayer>(service, grpc::InsecureChannelCredentials());
  ASSIGN_OR_RETURN(std::string roots, ReadFile(service.authority, kMaxAuthorityBytes));
  return std::make_unique<RemotePlayer>(service, grpc::SslCredentials({.pem_root_certs = std::move(roots)}));
}

}  // namespace retake
