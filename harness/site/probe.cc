#include "harness/site/probe.h"

#include <algorithm>
#include <limits>
#include <utility>

#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/url/parse.hpp>

namespace retake {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;

// As much as Chromium takes.
constexpr uint32_t kMaxHeaderSize = 256 << 10;

bool AnswersAt(const asio::ip::tcp::endpoint& address, const boost::urls::url_view& url, absl::Time deadline) {
  asio::io_context io;
  beast::tcp_stream stream(io);
  stream.expires_after(absl::ToChronoNanoseconds(std::max(deadline - absl::Now(), absl::Milliseconds(1))));
  // Only asynchronous operations honour the stream's time limit.
  beast::error_code failure;
  const auto done = [&failure](beast::error_code error, auto...) { failure = error; };
  const auto succeeds = [&] {
    io.restart();
    io.run();
    return !failure;
  };

  stream.async_connect(address, done);
  if (!succeeds()) return false;
  if (url.scheme_id() == boost::urls::scheme::https) return true;

  const std::string target = (url.encoded_path().empty() ? "/" : "") + std::string(url.encoded_target());
  beast::http::request<beast::http::empty_body> request(beast::http::verb::get, target, 11);
  request.set(beast::http::field::host, std::string(url.encoded_host_and_port()));
  request.set(beast::http::field::accept, "text/html");
  request.keep_alive(false);
  beast::http::async_write(stream, request, done);
  if (!succeeds()) return false;

  beast::flat_buffer buffer;
  beast::http::response_parser<beast::http::empty_body> response;
  response.header_limit(kMaxHeaderSize);
  response.body_limit(std::numeric_limits<uint64_t>::max());
  beast::http::async_read_header(stream, buffer, response, done);
  return succeeds() && (response.get().result_int() < 502 || response.get().result_int() > 504);
}

}  // namespace

absl::StatusOr<std::string> OriginOfServer(const std::string& url) {
  using boost::urls::scheme;
  const auto parsed = boost::urls::parse_uri(url);
  if (!parsed || parsed->encoded_host().empty() ||
      (parsed->scheme_id() != scheme::http && parsed->scheme_id() != scheme::https)) {
    return absl::InvalidArgumentError(absl::StrCat("\"", url, "\" is not an http or https URL"));
  }
  return std::string(parsed->encoded_origin());
}

bool ServerAnswers(const std::string& url, absl::Time deadline) {
  const auto parsed = boost::urls::parse_uri(url);
  if (!parsed) return false;
  // Browsers take every name under .localhost as loopback. The system's resolver may not.
  const std::string host = parsed->host_address().ends_with(".localhost") ? "localhost" : parsed->host_address();
  const bool secure = parsed->scheme_id() == boost::urls::scheme::https;
  const std::string port = parsed->has_port() ? std::string(parsed->port()) : secure ? "443" : "80";

  asio::io_context io;
  beast::error_code unknown;
  const auto addresses = asio::ip::tcp::resolver(io).resolve(host, port, asio::ip::tcp::resolver::flags(), unknown);
  return std::any_of(addresses.begin(), addresses.end(),
                     [&](const auto& address) { return AnswersAt(address, *parsed, deadline); });
}

}  // namespace retake
