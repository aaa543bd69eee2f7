#include <algorithm>
#include <array>
#include <optional>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "base/text.h"
#include "harness/proxy/relay.h"
#include "harness/proxy/socket_frames.h"
#include "harness/proxy/upstream.h"

namespace retake {
namespace {

constexpr size_t kMaxHandshakeSize = size_t{256} << 10;
constexpr size_t kMaxReadAtOnce = size_t{1} << 20;

// `kind` is that of the event, unless the message closes the socket.
v1::StreamEvent EventOf(v1::StreamEventKind kind, SocketMessage message) {
  v1::StreamEvent event = StreamEventOf(kind, std::move(message.payload));
  event.set_binary(message.opcode == SocketMessage::kBinary);
  if (message.opcode != SocketMessage::kClose) return event;
  std::string& payload = *event.mutable_data();
  event.set_close_code(payload.size() < 2 ? kNoCloseCode
                                          : (static_cast<uint8_t>(payload[0]) << 8) | static_cast<uint8_t>(payload[1]));
  payload.erase(0, 2);
  if (kind == v1::STREAM_EVENT_KIND_RECEIVE) event.set_kind(v1::STREAM_EVENT_KIND_CLOSE);
  return event;
}

// The browser closes a socket by itself with other codes, as when its page goes.
bool IsScriptsCloseCode(uint32_t code) { return code == 1000 || code == kNoCloseCode || code >= 3000; }

// The page's frames go to the server as they are. The server's reach the page as the session hands them back.
class SocketRelay : public Relay {
 public:
  explicit SocketRelay(Setup setup) : setup_(std::move(setup)), call_(*setup_.call) {
    if (setup_.permit.live) Dial();
  }

  absl::Time Work() override {
    if (from_page_) TakeFromPage();
    if (upstream_ && upstream_->result() && socket_ == CURL_SOCKET_BAD) Connected();
    if (socket_ != CURL_SOCKET_BAD) SendToServer();
    const bool has_more = socket_ != CURL_SOCKET_BAD && unhanded_ <= kMaxBodySize && ReceiveFromServer();
    if (page_closed_ && close_handed_) call_.End(/*broken=*/false);
    return has_more ? absl::InfinitePast() : absl::InfiniteFuture();
  }

  void Hand(const v1::StreamEvent& event) override {
    if (event.kind() == v1::STREAM_EVENT_KIND_OPEN) return Open(event);
    if (event.kind() == v1::STREAM_EVENT_KIND_RECEIVE) {
      unhanded_ -= std::min(unhanded_, event.data().size());
      return SendToPage({event.binary() ? SocketMessage::kBinary : SocketMessage::kText, event.data()});
    }
    if (event.kind() == v1::STREAM_EVENT_KIND_ERROR) return SendToPage({SocketMessage::kReserved});
    if (event.close_code() == kAbnormalClose || !from_page_) {
      // A handshake that only breaks off would be tried again.
      if (!from_page_) call_.Begin(502, {}, /*has_body=*/false);
      return call_.End(/*broken=*/true);
    }
    const std::string code{static_cast<char>(event.close_code() >> 8), static_cast<char>(event.close_code())};
    SendToPage({SocketMessage::kClose, event.close_code() == kNoCloseCode ? "" : code + event.data()});
    close_handed_ = true;
  }

  curl_waitfd Watched() const override {
    if (socket_ == CURL_SOCKET_BAD) return {};
    const int events =
        (unhanded_ <= kMaxBodySize ? CURL_WAIT_POLLIN : 0) | (to_server_.empty() ? 0 : CURL_WAIT_POLLOUT);
    return {socket_, static_cast<int16_t>(events)};
  }

 private:
  void Dial() {
    socket_ = CURL_SOCKET_BAD;
    handshake_.clear();
    Headers headers = call_.headers;
    for (const v1::HttpHeader& extra : setup_.permit.extra_headers) RemoveHeader(headers, extra.name());
    headers.MergeFrom(setup_.permit.extra_headers);
    to_server_ = absl::StrCat("GET ", call_.path, " HTTP/1.1\r\n", HeaderLines(headers));
    upstream_.emplace(setup_.multi, *setup_.routes, call_.origin, "/", setup_.permit);
    curl_easy_setopt(upstream_->handle(), CURLOPT_CONNECT_ONLY, 1L);
    curl_easy_setopt(upstream_->handle(), CURLOPT_HTTPPROXYTUNNEL, 1L);
    curl_easy_setopt(upstream_->handle(), CURLOPT_HTTP_VERSION, CURL_HTTP_VERSION_1_1);
    upstream_->Start();
  }

  void Open(const v1::StreamEvent& event) {
    Headers headers = std::move(cookies_);
    AddHeader(headers, "Upgrade", "websocket");
    AddHeader(headers, "Connection", "Upgrade");
    AddHeader(headers, "Sec-WebSocket-Accept", SocketAccept(HeaderValue(call_.headers, "sec-websocket-key")));
    if (!event.data().empty()) AddHeader(headers, "Sec-WebSocket-Protocol", event.data());
    if (!event.extensions().empty()) AddHeader(headers, "Sec-WebSocket-Extensions", event.extensions());
    call_.Begin(101, headers, /*has_body=*/false);
    from_page_.emplace(!event.extensions().empty());
    call_.Write(std::exchange(early_pings_, ""));
  }

  void SendToPage(const SocketMessage& message) {
    if (from_page_) call_.Write(SocketFrame(message));
  }

  void TakeFromPage() {
    from_page_->Add(call_.body);
    if (upstream_) to_server_ += call_.body;
    call_.body.clear();
    for (auto next = from_page_->Next(); !next.ok() || *next; next = from_page_->Next()) {
      if (!next.ok()) return call_.End(/*broken=*/true);
      const SocketMessage::Opcode opcode = (*next)->opcode;
      const v1::StreamEvent sent = EventOf(v1::STREAM_EVENT_KIND_SEND, **std::move(next));
      page_closed_ = page_closed_ || opcode == SocketMessage::kClose;
      if (opcode == SocketMessage::kPing || opcode == SocketMessage::kPong) continue;
      if (opcode != SocketMessage::kClose || (!close_handed_ && IsScriptsCloseCode(sent.close_code())))
        setup_.tell(sent);
    }
  }

  void Connected() {
    char* address = nullptr;
    long port = 0;  // NOLINT(google-runtime-int): libcurl's type.
    curl_easy_getinfo(upstream_->handle(), CURLINFO_PRIMARY_IP, &address);
    curl_easy_getinfo(upstream_->handle(), CURLINFO_PRIMARY_PORT, &port);
    if (upstream_->result() == CURLE_OK && upstream_->Admits(address, static_cast<int>(port)))
      curl_easy_getinfo(upstream_->handle(), CURLINFO_ACTIVESOCKET, &socket_);
    if (socket_ != CURL_SOCKET_BAD) return;
    ServerAnswer failure;
    upstream_->NameFailure(failure.head);
    setup_.tell(std::move(failure));
    LoseServer(/*failed=*/true);
  }

  void SendToServer() {
    size_t sent = 0;
    while (!to_server_.empty()) {
      const CURLcode outcome = curl_easy_send(upstream_->handle(), to_server_.data(), to_server_.size(), &sent);
      if (outcome == CURLE_AGAIN) return;
      to_server_.erase(0, outcome == CURLE_OK ? sent : std::string::npos);
    }
  }

  // Says whether it stopped before the server's bytes ran out.
  bool ReceiveFromServer() {
    std::array<char, 16384> buffer{};
    for (size_t total = 0, size = 0; total < kMaxReadAtOnce; total += size) {
      const CURLcode outcome = curl_easy_recv(upstream_->handle(), buffer.data(), buffer.size(), &size);
      if (outcome == CURLE_AGAIN) return false;
      if (outcome != CURLE_OK || size == 0) {
        LoseServer(/*failed=*/!from_server_);
      } else if (!TakeFromServer({buffer.data(), size})) {
        if (AnswerChallenge()) return true;
        LoseServer(/*failed=*/true);
      }
      if (!upstream_) return false;
    }
    return true;
  }

  // Dials again with the permit's login, if the server has asked for one.
  bool AnswerChallenge() {
    const bool is_asked = !from_server_ && handshake_.find(" 401") == sizeof "HTTP/1.1" - 1 &&
                          absl::StrContains(absl::AsciiStrToLower(handshake_), "\nwww-authenticate: basic");
    if (!is_asked || setup_.permit.login.empty()) return false;
    const std::string login = std::exchange(setup_.permit.login, "");
    AddHeader(setup_.permit.extra_headers, "Authorization", "Basic " + absl::Base64Escape(login));
    Dial();
    return true;
  }

  // False if they break the protocol.
  bool TakeFromServer(absl::string_view bytes) {
    if (from_server_) {
      from_server_->Add(bytes);
    } else {
      absl::StrAppend(&handshake_, bytes);
      const size_t end = handshake_.find("\r\n\r\n");
      if (end == std::string::npos) return handshake_.size() < kMaxHandshakeSize;
      if (!TakeHandshake(handshake_.substr(0, end))) return false;
      from_server_->Add(handshake_.substr(end + 4));
    }
    while (!server_closed_) {
      absl::StatusOr<std::optional<SocketMessage>> next = from_server_->Next();
      if (!next.ok() || !*next) return next.ok();
      SocketMessage& message = **next;
      // The browser answers a ping, and the page never hears of it.
      if (message.opcode == SocketMessage::kPing && !from_page_) early_pings_ += SocketFrame(message);
      if (message.opcode == SocketMessage::kPing) SendToPage(message);
      if (message.opcode == SocketMessage::kPing || message.opcode == SocketMessage::kPong) continue;
      server_closed_ = message.opcode == SocketMessage::kClose;
      unhanded_ += message.payload.size();
      setup_.tell(EventOf(v1::STREAM_EVENT_KIND_RECEIVE, std::move(message)));
    }
    return true;
  }

  bool TakeHandshake(const std::string& head) {
    Headers headers;
    for (const absl::string_view line : absl::StrSplit(head, "\r\n")) AddHeaderLine(headers, line);
    if (!absl::StartsWith(head, "HTTP/1.1 101") ||
        HeaderValue(headers, "sec-websocket-accept") != SocketAccept(HeaderValue(call_.headers, "sec-websocket-key")))
      return false;
    for (const v1::HttpHeader& header : headers) {
      if (absl::EqualsIgnoreCase(header.name(), "set-cookie")) *cookies_.Add() = header;
    }
    v1::StreamEvent open =
        StreamEventOf(v1::STREAM_EVENT_KIND_OPEN, std::string(HeaderValue(headers, "sec-websocket-protocol")));
    open.set_extensions(ValidUtf8(HeaderValue(headers, "sec-websocket-extensions")));
    from_server_.emplace(!open.extensions().empty());
    setup_.tell(std::move(open));
    return true;
  }

  void LoseServer(bool failed) {
    upstream_.reset();
    socket_ = CURL_SOCKET_BAD;
    if (server_closed_) return;
    if (failed) setup_.tell(StreamEventOf(v1::STREAM_EVENT_KIND_ERROR));
    v1::StreamEvent close = StreamEventOf(v1::STREAM_EVENT_KIND_CLOSE);
    close.set_close_code(kAbnormalClose);
    setup_.tell(std::move(close));
  }

  Setup setup_;
  Call& call_;
  std::optional<Upstream> upstream_;
  curl_socket_t socket_ = CURL_SOCKET_BAD;
  std::string to_server_;
  std::string handshake_;
  Headers cookies_;
  std::string early_pings_;
  // Each is there once its side has the handshake.
  std::optional<SocketReader> from_server_;
  std::optional<SocketReader> from_page_;
  // The bytes that the session has been told of, and has not handed back.
  size_t unhanded_ = 0;
  bool server_closed_ = false;
  bool close_handed_ = false;
  bool page_closed_ = false;
};

}  // namespace

std::unique_ptr<Relay> RelaySocket(Relay::Setup setup) { return std::make_unique<SocketRelay>(std::move(setup)); }

}  // namespace retake
