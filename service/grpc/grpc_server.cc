#include "service/grpc/grpc_server.h"

#include <sys/stat.h>

#include <iostream>
#include <mutex>

#include <absl/base/thread_annotations.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <grpc/health/v1/health.pb.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "base/files.h"
#include "harness/actions/validate.h"
#include "service/grpc/listen_address.h"
#include "service/grpc/services.h"

namespace retake {
namespace {

constexpr int kMaxRequestSize = kMaxUploadSize + (16 << 20);
constexpr size_t kMaxPemSize = size_t{1} << 20;
constexpr std::chrono::milliseconds kTimeForLastReplies(250);

// gRPC says why it cannot listen only in its log, and there at great length.
class GrpcLog {
 public:
  static void Capture() { gpr_set_log_function(&Take); }

  // Such as "Address already in use". Empty if the log has named none.
  static std::string LastSystemError() {
    const std::lock_guard lock(mutex_);
    const std::pair<std::string, std::string> around = absl::StrSplit(last_, "os_error:\"");
    return around.second.substr(0, around.second.find('"'));
  }

 private:
  static void Take(gpr_log_func_args* entry) {
    const std::lock_guard lock(mutex_);
    last_ = entry->message;
    if (std::getenv("GRPC_VERBOSITY") != nullptr) std::cerr << "grpc: " + last_ + "\n";
  }

  static inline std::mutex mutex_;
  static inline std::string last_ ABSL_GUARDED_BY(mutex_);
};

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> CredentialsFor(const GrpcServerOptions& options) {
  if (options.certificate.empty()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions tls;
  auto& pair = tls.pem_key_cert_pairs.emplace_back();
  ASSIGN_OR_RETURN(pair.cert_chain, ReadFile(options.certificate, kMaxPemSize));
  ASSIGN_OR_RETURN(pair.private_key, ReadFile(options.private_key, kMaxPemSize));
  return grpc::SslServerCredentials(tls);
}

void ConfigureTransport(grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(kMaxRequestSize);
  // Otherwise a second service would share the port in silence, and get half of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Pings find the streams whose client vanished without a word. Clients may ping too.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 20'000);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
}

}  // namespace

struct GrpcServer::State {
  std::unique_ptr<grpc::Service> browser_service;
  std::unique_ptr<grpc::Service> replay_service;
  std::unique_ptr<grpc::Server> server;
  std::string address;
};

GrpcServer::GrpcServer(std::unique_ptr<State> state) : state_(std::move(state)) {}

GrpcServer::~GrpcServer() { state_->server->Shutdown(std::chrono::system_clock::now() + kTimeForLastReplies); }

absl::StatusOr<std::unique_ptr<GrpcServer>> GrpcServer::Start(const GrpcServerOptions& options, Registry& registry) {
  ASSIGN_OR_RETURN(ListenAddress address, ListenAddress::Parse(options.address));
  const bool tls = !options.certificate.empty();
  if (!address.IsLocal() && !options.insecure && (!tls || options.token.empty())) {
    return absl::PermissionDeniedError(absl::StrCat("other machines can reach ", address.Target(),
                                                    ": give --tls-cert, --tls-key and RETAKE_TOKEN, or --insecure"));
  }
  RETURN_IF_ERROR(address.CheckUnused());
  GrpcLog::Capture();
  ASSIGN_OR_RETURN(const auto credentials, CredentialsFor(options));

  grpc::EnableDefaultHealthCheckService(true);
  grpc::health::v1::HealthCheckRequest::descriptor();  // Links it in, for reflection to find.
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  auto state = std::make_unique<State>(
      State{MakeBrowserService(registry, options.token), MakeReplayService(registry, options.token)});
  grpc::ServerBuilder builder;
  ConfigureTransport(builder);
  int port = 0;
  builder.AddListeningPort(address.Target(), credentials, &port);
  builder.RegisterService(state->browser_service.get()).RegisterService(state->replay_service.get());

  const mode_t usual_mask = umask(0077);  // A unix socket is for its owner alone.
  state->server = builder.BuildAndStart();
  umask(usual_mask);
  if (!state->server) {
    std::string cause = GrpcLog::LastSystemError();
    if (cause.empty())
      cause = tls ? "the certificate and the key are not a matching pair of PEM files" : "unknown host";
    return absl::FailedPreconditionError(absl::StrCat("cannot listen on ", address.Target(), ": ", cause));
  }
  for (const char* service : {"retake.v1.BrowserService", "retake.v1.ReplayService"}) {
    state->server->GetHealthCheckService()->SetServingStatus(service, true);
  }
  address.port = port;
  state->address = address.Target();
  return std::unique_ptr<GrpcServer>(new GrpcServer(std::move(state)));
}

const std::string& GrpcServer::address() const { return state_->address; }

void GrpcServer::SetHealthy(bool healthy) { state_->server->GetHealthCheckService()->SetServingStatus(healthy); }

}  // namespace retake
