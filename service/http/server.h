#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "service/http/message.h"

namespace retake::http {

struct ServerOptions {
  // "HOST:PORT", "[::1]:PORT", or ":PORT" and "PORT" for loopback. Port 0 takes a free one.
  std::string address = "127.0.0.1:0";
  // If set, a request must bring it, as "Authorization: Bearer TOKEN" or as "?token=TOKEN".
  std::string token;
  // PEM files. If they are set, the server speaks HTTPS alone.
  std::filesystem::path certificate;
  std::filesystem::path private_key;
  // Allows an address other than loopback without TLS and a token.
  bool insecure = false;
};

// Who may use a route.
enum class Access {
  // Anyone who can connect. For what tells nothing, such as a health check.
  kPublic,
  // Whoever passes the checks of Host and Origin, and brings the token if the server has one.
  kGuarded,
  // The same, but nobody if the server has no token.
  kTokenOnly,
};

// An HTTP/1.1 server with a thread for each connection.
class Server {
 public:
  // Binds the address. Requests wait until Start.
  static absl::StatusOr<std::unique_ptr<Server>> Listen(ServerOptions options);

  // Drops the connections and waits for running handlers, so destroy it before what they use.
  ~Server();

  // Adds a route, before Start. A path that ends in "*" takes all that begin so. The first match wins.
  // A GET route answers HEAD too.
  void Route(std::string method, std::string path, Handler handler, Access access = Access::kGuarded);

  void Start();

  // Such as "http://127.0.0.1:8080", with the port that was bound.
  const std::string& url() const;

 private:
  class State;
  explicit Server(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace retake::http
