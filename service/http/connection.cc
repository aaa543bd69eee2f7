#include "service/http/connection.h"

#include <fcntl.h>
#include <poll.h>

#include <optional>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/url/parse.hpp>

#include "base/text.h"

namespace retake::http {

namespace asio = boost::asio;
namespace beast = boost::beast;

struct TlsIdentity {
  asio::ssl::context context{asio::ssl::context::tls_server};
};

namespace {

using Socket = asio::generic::stream_protocol::socket;

constexpr size_t kMaxBodySize = size_t{16} << 20;
constexpr uint32_t kMaxHeaderSize = 64 << 10;
constexpr size_t kPieceSize = size_t{64} << 10;
// For a whole request to arrive, and for each piece of a response to leave.
constexpr std::chrono::seconds kPatience{30};

absl::StatusOr<Request> ToRequest(beast::http::request<beast::http::string_body> message) {
  const auto target = boost::urls::parse_origin_form(message.target());
  if (!target) return absl::InvalidArgumentError("the request's path is malformed");
  Request request{.method = message.method_string(), .path = target->path(), .body = std::move(message.body())};
  for (const auto& parameter : target->params()) request.query[parameter.key] = parameter.value;
  for (const auto& field : message) {
    request.headers[absl::AsciiStrToLower(std::string(field.name_string()))] = field.value();
  }
  return request;
}

Response Unreadable(const beast::error_code& error) {
  const bool too_large = error == beast::http::error::body_limit;
  Response response = ErrorResponse(
      absl::InvalidArgumentError(too_large ? absl::StrCat("the request's body is over ", FormatBytes(kMaxBodySize))
                                           : absl::StrCat("the request is malformed: ", error.message())));
  if (too_large) response.status = 413;
  return response;
}

std::string HeaderOf(const Response& response, bool keep_alive) {
  beast::http::response<beast::http::empty_body> header;
  header.result(response.status);
  header.set("Content-Type", response.content_type);
  header.set("Cache-Control", "no-store");
  header.set("X-Content-Type-Options", "nosniff");
  header.set("X-Frame-Options", "DENY");
  header.set("Cross-Origin-Resource-Policy", "same-origin");
  for (const auto& [name, value] : response.headers) header.set(name, value);
  if (!response.stream) header.content_length(response.body.size());
  header.keep_alive(keep_alive);
  return (std::ostringstream() << header.base()).str();
}

}  // namespace

absl::StatusOr<std::shared_ptr<TlsIdentity>> LoadTlsIdentity(const std::filesystem::path& certificate,
                                                             const std::filesystem::path& private_key) {
  if (certificate.empty() || private_key.empty()) {
    return absl::InvalidArgumentError("TLS needs both a certificate and its private key");
  }
  ASSIGN_OR_RETURN(const std::string chain, ReadFile(certificate, kMaxBodySize));
  ASSIGN_OR_RETURN(const std::string key, ReadFile(private_key, kMaxBodySize));
  auto identity = std::make_shared<TlsIdentity>();
  try {
    identity->context.use_certificate_chain(asio::buffer(chain));
    identity->context.use_private_key(asio::buffer(key), asio::ssl::context::pem);
  } catch (const boost::system::system_error& error) {
    return absl::InvalidArgumentError(absl::StrCat(certificate.string(), " and ", private_key.string(),
                                                   " are not a PEM certificate and its key: ", error.code().message()));
  }
  SSL_CTX_set_min_proto_version(identity->context.native_handle(), TLS1_2_VERSION);
  return identity;
}

// The socket with or without TLS, as one type of Asio's SyncReadStream, so that Beast is instantiated once.
class Connection::Stream {
 public:
  Stream(Connection& connection, TlsIdentity* tls) : connection_(connection) {
    socket_.assign({AF_UNSPEC, 0}, fcntl(connection.socket_.get(), F_DUPFD_CLOEXEC, 0));
    if (tls != nullptr) tls_.emplace(socket_, tls->context).handshake(asio::ssl::stream_base::server);
  }

  // NOLINTBEGIN(readability-identifier-naming): Asio chooses these names.
  size_t read_some(const auto& buffers, auto&... error) {
    return tls_ ? tls_->read_some(buffers, error...) : socket_.read_some(buffers, error...);
  }
  // NOLINTEND(readability-identifier-naming)

  bool Write(absl::string_view bytes) {
    beast::error_code error;
    while (!bytes.empty() && !error) {
      connection_.deadline_ = Clock::now() + kPatience;
      const auto piece = asio::buffer(bytes.data(), std::min(bytes.size(), kPieceSize));
      bytes.remove_prefix(tls_ ? tls_->write_some(piece, error) : socket_.write_some(piece, error));
    }
    connection_.deadline_ = Clock::time_point::max();
    return !error;
  }

  bool IsOpen() {
    pollfd state{socket_.native_handle(), POLLRDHUP};
    return poll(&state, 1, 0) <= 0;
  }

  // Closing with input unread would reset the connection, and the client could lose the last response.
  void Close() {
    connection_.deadline_ = Clock::now() + std::chrono::seconds(2);
    beast::error_code error;
    if (tls_) std::ignore = tls_->shutdown(error);
    socket_.shutdown(Socket::shutdown_send);
    for (std::string unread(kPieceSize, '\0'); !error;) socket_.read_some(asio::buffer(unread), error);
  }

 private:
  Connection& connection_;
  asio::io_context context_;
  Socket socket_{context_};
  std::optional<asio::ssl::stream<Socket&>> tls_;
};

void Connection::Serve(TlsIdentity* tls, const std::function<Response(Request&)>& respond) try {
  deadline_ = Clock::now() + kPatience;
  Stream stream(*this, tls);
  beast::flat_buffer buffer;
  for (bool keep_alive = true; keep_alive;) {
    beast::http::request_parser<beast::http::string_body> parser;
    parser.body_limit(kMaxBodySize);
    parser.header_limit(kMaxHeaderSize);
    beast::error_code error;
    deadline_ = Clock::now() + kPatience;
    beast::http::read_header(stream, buffer, parser, error);
    if (!error && beast::iequals(parser.get()["Expect"], "100-continue")) stream.Write("HTTP/1.1 100 Continue\r\n\r\n");
    deadline_ = Clock::now() + kPatience;
    if (!error) beast::http::read(stream, buffer, parser, error);
    if (error && !parser.got_some()) return;
    deadline_ = Clock::time_point::max();

    const bool has_body = error || parser.get().method() != beast::http::verb::head;
    keep_alive = !error && parser.get().version() == 11 && parser.keep_alive();
    Response response;
    if (error) {
      response = Unreadable(error);
    } else {
      absl::StatusOr<Request> request = ToRequest(parser.release());
      response = request.ok() ? respond(*request) : ErrorResponse(request.status());
    }
    if (response.stream) keep_alive = false;  // The end of the connection ends the body.

    if (!stream.Write(HeaderOf(response, keep_alive)) || (has_body && !stream.Write(response.body))) return;
    if (has_body && response.stream) {
      response.stream([&](absl::string_view piece) { return stream.Write(piece) && stream.IsOpen(); });
    }
  }
  stream.Close();
} catch (const boost::system::system_error&) {  // NOLINT(bugprone-empty-catch): the client has gone.
}

void Connection::Drop() { shutdown(socket_.get(), SHUT_RDWR); }

}  // namespace retake::http
