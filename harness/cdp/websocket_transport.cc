#include <chrono>
#include <deque>
#include <thread>
#include <utility>

#include <absl/strings/str_cat.h>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <boost/url/parse.hpp>

#include "base/json.h"
#include "harness/cdp/transport.h"

namespace retake::cdp {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;

constexpr std::chrono::seconds kConnectLimit{10};

class WebSocketTransport : public Transport {
 public:
  WebSocketTransport(Inbox& inbox, CancelCheck cancelled) : inbox_(inbox), cancelled_(std::move(cancelled)) {}

  ~WebSocketTransport() override { io_.stop(); }

  // Throws boost::system::system_error.
  void Connect(const boost::urls::url_view& url) {
    std::string target(url.encoded_target());
    const std::string host(url.encoded_host_and_port());
    if (url.scheme() == "http") {
      // Only the path is taken from the answer: behind a forwarded port, the browser does not know its own address.
      Dial(url);
      const absl::StatusOr<Json> version = Json::Parse(Get(host, "/json/version"));
      const std::string address = version.ok() ? (*version)["webSocketDebuggerUrl"].text() : "";
      if (address.empty()) throw std::runtime_error("it does not answer as a browser's DevTools server");
      target = boost::urls::parse_uri(address).value().encoded_target();
    }
    Dial(url);
    Complete([&](auto done) { socket_.async_handshake(host, target, done); });
    socket_.next_layer().expires_never();
    socket_.next_layer().socket().set_option(asio::ip::tcp::no_delay(true));
    socket_.read_message_max(0);   // A screenshot or a body may pass the default of 16 MiB.
    socket_.auto_fragment(false);  // Chromium's server does not join fragments.
    Read();
    io_.restart();
    thread_ = std::jthread([this] { io_.run(); });
  }

  void Send(std::string message) override {
    asio::post(io_, [this, message = std::move(message)]() mutable {
      outbox_.push_back(std::move(message));
      if (outbox_.size() == 1) Write();
    });
  }

 private:
  // Runs one asynchronous operation to its end: only those honour the stream's time limit.
  template <typename Start>
  void Complete(Start start) {
    beast::error_code failure;
    start([&failure](beast::error_code error, auto&&...) { failure = error; });
    for (io_.restart(); !io_.stopped();) {
      io_.run_for(absl::ToChronoMilliseconds(kCancelCheckInterval));
      if (cancelled_()) socket_.next_layer().close();
    }
    if (failure) throw std::runtime_error(failure.message());
  }

  void Dial(const boost::urls::url_view& url) {
    const auto endpoints =
        asio::ip::tcp::resolver(io_).resolve(url.host_address(), url.has_port() ? std::string(url.port()) : "80");
    socket_.next_layer().expires_after(kConnectLimit);
    Complete([&](auto done) { socket_.next_layer().async_connect(endpoints, done); });
  }

  std::string Get(const std::string& host, const std::string& target) {
    http::request<http::empty_body> request(http::verb::get, target, 11);
    request.set(http::field::host, host);
    http::response<http::string_body> response;
    beast::flat_buffer buffer;
    Complete([&](auto done) { http::async_write(socket_.next_layer(), request, done); });
    Complete([&](auto done) { http::async_read(socket_.next_layer(), buffer, response, done); });
    return std::move(response.body());
  }

  void Read() {
    socket_.async_read(incoming_, [this](beast::error_code error, size_t size) {
      if (error) return inbox_.Close(absl::UnavailableError("the browser went away: " + error.message()));
      inbox_.Push({static_cast<const char*>(incoming_.cdata().data()), size});
      incoming_.clear();
      Read();
    });
  }

  void Write() {
    socket_.async_write(asio::buffer(outbox_.front()), [this](beast::error_code error, size_t) {
      outbox_.pop_front();
      if (!error && !outbox_.empty()) Write();
    });
  }

  Inbox& inbox_;
  // Asked only while connecting.
  CancelCheck cancelled_;
  asio::io_context io_;
  beast::websocket::stream<beast::tcp_stream, /*deflateSupported=*/false> socket_{io_};
  beast::flat_buffer incoming_;
  std::deque<std::string> outbox_;
  std::jthread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Transport>> OpenWebSocket(const std::string& url, Inbox& inbox,
                                                         const CancelCheck& cancelled) {
  const auto parsed = boost::urls::parse_uri(url);
  if (!parsed || (parsed->scheme() != "http" && parsed->scheme() != "ws")) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot attach to \"", url, "\": expected an address such as http://127.0.0.1:9222"));
  }
  try {
    auto transport = std::make_unique<WebSocketTransport>(inbox, cancelled);
    transport->Connect(*parsed);
    return transport;
  } catch (const std::exception& error) {
    if (cancelled()) return CancelledStatus();
    return absl::FailedPreconditionError(
        absl::StrCat("cannot attach to ", url, ": ", error.what(), "; start the browser with --remote-debugging-port"));
  }
}

}  // namespace retake::cdp
