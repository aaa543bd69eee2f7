#include <limits>
#include <optional>

#include <absl/strings/str_cat.h>
#include <boost/beast/http/basic_parser.hpp>

#include "harness/proxy/call.h"

namespace retake {
namespace {

namespace http = boost::beast::http;

// Chromium's limit for a URL is 2 MiB.
constexpr uint32_t kMaxRequestHead = 4 << 20;

class Http1Call : public Call {
 public:
  explicit Http1Call(Channel& channel) : channel_(&channel) {}

  void Begin(uint32_t status, const Headers& response_headers, bool has_body) override {
    if (is_over()) return;
    chunked_ = has_body;
    const char* framing = has_body ? "Transfer-Encoding: chunked\r\n" : (status == 101 ? "" : "Content-Length: 0\r\n");
    channel_->Write(absl::StrCat("HTTP/1.1 ", status, " \r\n", framing, HeaderLines(response_headers)));
  }

  void Write(absl::string_view bytes) override {
    if (is_over() || bytes.empty()) return;
    if (chunked_) channel_->Write(absl::StrCat(absl::Hex(bytes.size()), "\r\n"));
    channel_->Write(bytes);
    if (chunked_) channel_->Write("\r\n");
  }

  void End(bool broken) override {
    if (is_over()) return;
    if (broken || is_upgrade()) {
      channel_->Close();
    } else if (chunked_) {
      channel_->Write("0\r\n\r\n");
    }
    Abandon();
  }

  size_t backlog() const override { return is_over() ? 0 : channel_->backlog(); }
  bool is_over() const override { return channel_ == nullptr; }
  void Abandon() { channel_ = nullptr; }

 private:
  Channel* channel_;
  bool chunked_ = false;
};

// Reads one request into a call. Beast's own messages throw on a header of 64 KiB.
class CallParser : public http::basic_parser<true> {
 public:
  explicit CallParser(Channel& channel) : call(std::make_shared<Http1Call>(channel)) {
    header_limit(kMaxRequestHead);
    body_limit(std::numeric_limits<uint64_t>::max());
  }

  const std::shared_ptr<Http1Call> call;

 private:
  using Text = boost::beast::string_view;
  using Error = boost::beast::error_code;

  void on_request_impl(http::verb, Text method, Text target, int, Error&) override {
    call->method = std::string(method);
    if (target.starts_with("http://"))
      target.remove_prefix(std::min(target.find('/', sizeof "http://"), target.size()));
    call->path = std::string(target);
  }
  void on_field_impl(http::field, Text name, Text value, Error&) override {
    AddHeader(call->headers, {name.data(), name.size()}, {value.data(), value.size()});
  }
  size_t on_body_impl(Text bytes, Error&) override {
    call->body.append(bytes.data(), bytes.size());
    return bytes.size();
  }
  size_t on_chunk_body_impl(uint64_t, Text bytes, Error& error) override { return on_body_impl(bytes, error); }
  void on_response_impl(int, Text, int, Error&) override {}
  void on_header_impl(Error&) override {}
  void on_body_init_impl(const boost::optional<uint64_t>&, Error&) override {}
  void on_chunk_header_impl(uint64_t, Text, Error&) override {}
  void on_finish_impl(Error&) override {}
};

class Http1 : public Protocol {
 public:
  explicit Http1(Channel& channel) : channel_(channel) {}
  ~Http1() override {
    if (call_) call_->Abandon();
  }

  void Receive(absl::string_view bytes, const Listener& on_call) override {
    if (!http2_ && channel_.speaks_http2()) http2_ = SpeakHttp2(channel_);
    if (http2_) return http2_->Receive(bytes, on_call);
    if (call_ && call_->is_upgrade()) return void(call_->body.append(bytes.data(), bytes.size()));
    unparsed_.append(bytes.data(), bytes.size());
    while (!unparsed_.empty()) {
      if (!parser_) parser_.emplace(channel_);
      boost::beast::error_code error;
      unparsed_.erase(0, parser_->put(boost::asio::buffer(unparsed_), error));
      if (error == http::error::need_more) return;
      if (error) return channel_.Close();
      if (!parser_->is_done()) continue;
      Take(parser_->call, on_call);
      parser_.reset();
    }
  }

  void Send() override {
    if (http2_) http2_->Send();
  }

 private:
  void Take(const std::shared_ptr<Http1Call>& call, const Listener& on_call) {
    if (call->method == "CONNECT") {
      channel_.Write("HTTP/1.1 200 OK\r\n\r\n");
      return channel_.BeginTunnel();
    }
    if (call_) call_->Abandon();
    call_ = call;
    call_->origin = absl::StrCat(channel_.is_tls() ? "https://" : "http://", HeaderValue(call_->headers, "host"));
    on_call(call_);
  }

  Channel& channel_;
  std::string unparsed_;
  std::optional<CallParser> parser_;
  std::shared_ptr<Http1Call> call_;
  std::unique_ptr<Protocol> http2_;
};

}  // namespace

std::unique_ptr<Protocol> SpeakHttp1(Channel& channel) { return std::make_unique<Http1>(channel); }

}  // namespace retake
