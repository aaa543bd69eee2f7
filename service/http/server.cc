#include "service/http/server.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <list>
#include <thread>
#include <vector>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>

#include "service/http/connection.h"
#include "service/http/guard.h"
#include "service/http/listener.h"

namespace retake::http {
namespace {

// Further clients wait in the kernel's queue.
constexpr size_t kMaxConnections = 128;

struct RouteEntry {
  std::string method;
  std::string path;
  Handler handler;
  Access access;
};

struct Client {
  explicit Client(Descriptor socket) : connection(std::move(socket)) {}

  Connection connection;
  std::atomic<bool> done = false;
  std::jthread thread;
};

}  // namespace

class Server::State {
 public:
  State(Listener listener, std::shared_ptr<TlsIdentity> tls, std::string token)
      : url(absl::StrCat(tls ? "https://" : "http://", listener.host, ":", listener.port)),
        guard_{std::move(token), listener.host, listener.loopback},
        socket_(std::move(listener.socket)),
        tls_(std::move(tls)) {}

  void Start() {
    acceptor_ = std::jthread([this](const std::stop_token& stop) { Accept(stop); });
  }

  const std::string url;
  std::vector<RouteEntry> routes;

 private:
  void Accept(const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { shutdown(socket_.get(), SHUT_RDWR); });
    std::list<Client> clients;
    while (!stop.stop_requested()) {
      pollfd waiting{socket_.get(), clients.size() < kMaxConnections ? short{POLLIN} : short{0}};
      poll(&waiting, 1, 250);
      clients.remove_if([](const Client& client) { return client.done.load(); });
      for (Client& client : clients) {
        if (client.connection.overdue()) client.connection.Drop();
      }
      if ((waiting.revents & POLLIN) == 0) continue;

      Descriptor socket(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
      if (socket.get() < 0) {
        poll(nullptr, 0, 50);  // Out of descriptors, the listener stays ready.
        continue;
      }
      const int on = 1;
      setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
      Client& client = clients.emplace_back(std::move(socket));
      client.thread = std::jthread([this, &client] {
        client.connection.Serve(tls_.get(), [this](Request& request) { return Respond(request); });
        client.connection.Drop();
        client.done = true;
      });
    }
    for (Client& client : clients) client.connection.Drop();
  }

  Response Respond(Request& request) const {
    std::vector<std::string> other_methods;
    for (const RouteEntry& route : routes) {
      absl::string_view prefix = route.path;
      const bool takes_rest = absl::ConsumeSuffix(&prefix, "*");
      if (takes_rest ? !absl::StartsWith(request.path, prefix) : request.path != prefix) continue;
      if (route.method != (request.method == "HEAD" ? "GET" : request.method)) {
        other_methods.push_back(route.method);
        continue;
      }
      request.rest = request.path.substr(prefix.size());
      absl::StatusOr<Response> response = Run(route, request);
      return response.ok() ? *std::move(response) : ErrorResponse(response.status());
    }

    if (const absl::Status refusal = guard_.Check(request, Access::kGuarded); !refusal.ok()) {
      return ErrorResponse(refusal);
    }
    if (other_methods.empty()) return ErrorResponse(absl::NotFoundError("there is no such route"));
    const std::string allowed = absl::StrJoin(other_methods, ", ");
    Response response = ErrorResponse(absl::InvalidArgumentError("this route takes " + allowed));
    response.status = 405;
    response.headers["Allow"] = allowed;
    return response;
  }

  absl::StatusOr<Response> Run(const RouteEntry& route, const Request& request) const try {
    RETURN_IF_ERROR(guard_.Check(request, route.access));
    return route.handler(request);
  } catch (const std::exception& error) {
    return absl::InternalError(error.what());
  }

  const Guard guard_;
  const Descriptor socket_;
  const std::shared_ptr<TlsIdentity> tls_;
  std::jthread acceptor_;
};

absl::StatusOr<std::unique_ptr<Server>> Server::Listen(ServerOptions options) {
  std::shared_ptr<TlsIdentity> tls;
  if (!options.certificate.empty() || !options.private_key.empty()) {
    ASSIGN_OR_RETURN(tls, LoadTlsIdentity(options.certificate, options.private_key));
  }
  const bool may_be_remote = options.insecure || (tls != nullptr && !options.token.empty());
  ASSIGN_OR_RETURN(Listener listener, Listener::Bind(options.address, /*loopback_only=*/!may_be_remote));
  return std::unique_ptr<Server>(
      new Server(std::make_unique<State>(std::move(listener), std::move(tls), std::move(options.token))));
}

Server::Server(std::unique_ptr<State> state) : state_(std::move(state)) {}

Server::~Server() = default;

void Server::Route(std::string method, std::string path, Handler handler, Access access) {
  state_->routes.push_back({std::move(method), std::move(path), std::move(handler), access});
}

void Server::Start() { state_->Start(); }

const std::string& Server::url() const { return state_->url; }

}  // namespace retake::http
