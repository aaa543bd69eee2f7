#include <algorithm>
#include <optional>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/time/clock.h>

#include "base/text.h"
#include "harness/proxy/relay.h"
#include "harness/proxy/upstream.h"

namespace retake {
namespace {

// Bytes that follow each other more closely are one piece of a stream.
constexpr absl::Duration kPieceGap = absl::Milliseconds(5);
constexpr absl::Duration kLongestPiece = absl::Milliseconds(50);
constexpr size_t kMaxBrowserBacklog = size_t{4} << 20;

// Browsers take any other name for no encoding at all.
bool IsKnownEncoding(absl::string_view encodings) {
  const std::vector<std::string> names =
      absl::StrSplit(absl::AsciiStrToLower(encodings), absl::ByAnyChar(", "), absl::SkipEmpty());
  return std::ranges::all_of(names, [](const std::string& name) {
    return name == "gzip" || name == "x-gzip" || name == "deflate" || name == "br" || name == "zstd";
  });
}

class ResponseRelay : public Relay {
 public:
  explicit ResponseRelay(Setup setup) : setup_(std::move(setup)), call_(*setup_.call) {
    if (setup_.permit.live) {
      Ask();
      return;
    }
    head_ = setup_.permit.head;
    const bool streams = head_.body_state() == v1::BODY_STATE_STREAMED;
    SendHead(streams);
    if (!streams) call_.End(/*broken=*/false);
  }

  absl::Time Work() override {
    if (!upstream_) return absl::InfiniteFuture();
    if (state_ == kCollecting) Classify();
    if (state_ == kStreaming && (upstream_->result() || absl::Now() >= EndOfPiece())) TellPiece();
    if (state_ == kPassing) call_.Write(std::exchange(body_, ""));
    if (const std::optional<CURLcode> result = upstream_->result()) {
      Finish(/*broken=*/result != CURLE_OK);
      return absl::InfiniteFuture();
    }
    if (paused_ && !IsFull()) {
      paused_ = false;
      curl_easy_pause(upstream_->handle(), CURLPAUSE_CONT);
      return absl::Now();
    }
    if (state_ == kCollecting) return StreamsAt();
    return state_ == kStreaming && !body_.empty() ? EndOfPiece() : absl::InfiniteFuture();
  }

  void Hand(const v1::StreamEvent& event) override {
    if (event.kind() != v1::STREAM_EVENT_KIND_RECEIVE) return call_.End(event.kind() == v1::STREAM_EVENT_KIND_ERROR);
    unhanded_ -= std::min(unhanded_, event.data().size());
    call_.Write(event.data());
  }

 private:
  void Ask() {
    upstream_.emplace(setup_.multi, *setup_.routes, call_.origin, call_.path, setup_.permit);
    CURL* handle = upstream_->handle();
    if (!HeaderValue(call_.headers, "content-length").empty() || !call_.body.empty()) {
      curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(call_.body.size()));
      curl_easy_setopt(handle, CURLOPT_POSTFIELDS, call_.body.data());
    }
    if (call_.method == "HEAD") curl_easy_setopt(handle, CURLOPT_NOBODY, 1L);
    Headers headers = EndToEndHeaders(call_.headers);
    RemoveHeader(headers, kTicketHeader);
    // Without it, some servers of HTTP/1.0 close the connection.
    if (call_.origin.starts_with("http:")) AddHeader(headers, "Connection", "keep-alive");
    upstream_->SetHeaders(headers);
    curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, call_.method.c_str());
    curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, OnHeadLine);
    curl_easy_setopt(handle, CURLOPT_HEADERDATA, this);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, OnBody);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, this);
    upstream_->Start();
  }

  static size_t OnHeadLine(char* bytes, size_t, size_t size, void* self) {
    static_cast<ResponseRelay*>(self)->TakeHeadLine({bytes, size});
    return size;
  }

  static size_t OnBody(char* bytes, size_t, size_t size, void* self) {
    ResponseRelay& relay = *static_cast<ResponseRelay*>(self);
    relay.paused_ = relay.IsFull();
    if (relay.paused_) return CURL_WRITEFUNC_PAUSE;
    relay.last_bytes_at_ = absl::Now();
    if (relay.body_.empty()) relay.first_bytes_at_ = relay.last_bytes_at_;
    relay.body_.append(bytes, size);
    return size;
  }

  void TakeHeadLine(absl::string_view line) {
    // An interim response, or a proxy's challenge, is followed by another head.
    if (absl::StartsWith(line, "HTTP/") && (state_ == kAsking || state_ == kCollecting)) {
      const std::vector<absl::string_view> words =
          absl::StrSplit(absl::StripTrailingAsciiWhitespace(line), absl::MaxSplits(' ', 2));
      uint32_t status = 0;
      head_.Clear();
      if (words.size() > 1 && absl::SimpleAtoi(words[1], &status)) head_.set_status(status);
      if (words.size() > 2) head_.set_status_text(ValidUtf8(words[2]));
      state_ = kAsking;
    } else if (state_ == kAsking && !absl::StripAsciiWhitespace(line).empty()) {
      AddHeaderLine(*head_.mutable_response_headers(), line);
    } else if (state_ == kAsking && head_.status() >= 200) {
      state_ = kCollecting;
      head_came_at_ = absl::Now();
      if (!IsKnownEncoding(Header("content-encoding")))
        curl_easy_setopt(upstream_->handle(), CURLOPT_HTTP_CONTENT_DECODING, 0L);
    }
  }

  absl::string_view Header(const char* name) const { return HeaderValue(head_.response_headers(), name); }

  // Decides whether the body goes to the page in another way than whole.
  void Classify() {
    const Permit& permit = setup_.permit;
    const bool may_stream = StreamsAt() != absl::InfiniteFuture() && head_.status() / 100 != 3;
    const bool is_cut = upstream_->result().value_or(CURLE_OK) != CURLE_OK;
    const bool is_slow = !upstream_->result() && absl::Now() >= StreamsAt();
    const bool has_events =
        absl::StartsWithIgnoreCase(Header("content-type"), "text/event-stream") && HasBody() && !permit.is_document;
    size_t length = 0;
    if (body_.size() > kMaxBodySize ||
        (HasBody() && absl::SimpleAtoi(Header("content-length"), &length) && length > kMaxBodySize)) {
      Answer(kPassing, v1::BODY_STATE_OMITTED);
    } else if (may_stream && (is_slow || is_cut || has_events)) {
      const bool streams = !permit.is_document || !IsDownload(head_.response_headers());
      Answer(streams ? kStreaming : kPassing, streams ? v1::BODY_STATE_STREAMED : v1::BODY_STATE_OMITTED);
    } else if (is_slow || (is_cut && head_.status() / 100 == 3)) {
      // Nothing reads such a body.
      Answer(kDone, v1::BODY_STATE_UNSPECIFIED);
    }
  }

  void Finish(bool broken) {
    if (state_ == kStreaming) {
      if (broken) setup_.tell(StreamEventOf(v1::STREAM_EVENT_KIND_ERROR));
      setup_.tell(StreamEventOf(v1::STREAM_EVENT_KIND_CLOSE));
    } else if (state_ == kPassing) {
      call_.End(broken);
    } else if (state_ != kDone && (broken || state_ == kAsking)) {
      ServerAnswer failure;
      upstream_->NameFailure(failure.head);
      setup_.tell(std::move(failure));
      // The browser would try a connection that breaks again. It is told the true failure over CDP.
      call_.Begin(502, {}, /*has_body=*/false);
      call_.End(/*broken=*/false);
    } else if (state_ != kDone) {
      Answer(kDone, v1::BODY_STATE_UNSPECIFIED);
    }
    upstream_.reset();
  }

  enum State { kAsking, kCollecting, kStreaming, kPassing, kDone };

  void Answer(State next, v1::BodyState body_state) {
    state_ = next;
    head_.set_body_state(body_state);
    head_.set_public_address(upstream_->has_public_address());
    SendHead(HasBody());
    ServerAnswer answer{head_};
    for (v1::HttpHeader& header : *answer.head.mutable_response_headers()) header.set_value(ValidUtf8(header.value()));
    if (next == kDone) {
      // The browser judges by the start of a body whether another origin may have it.
      constexpr size_t kSniffed = 2048;
      if (HasBody()) call_.Write(absl::string_view(body_).substr(0, kSniffed));
      call_.End(/*broken=*/false);
      answer.body = std::move(body_);
    }
    setup_.tell(std::move(answer));
  }

  // The page gets the true head over CDP. This one is for the browser's cookies, logins and rules.
  void SendHead(bool has_body) {
    Headers headers = EndToEndHeaders(head_.response_headers());
    for (const char* name : {"content-encoding", "alt-svc", "use-as-dictionary"}) RemoveHeader(headers, name);
    // Or the browser would wait for the start of the body.
    if (head_.body_state() == v1::BODY_STATE_STREAMED) AddHeader(headers, "X-Content-Type-Options", "nosniff");
    // It would ask for the password of this proxy.
    call_.Begin(head_.status() == 407 ? 403 : head_.status(), headers, has_body);
  }

  void TellPiece() {
    if (body_.empty()) return;
    unhanded_ += body_.size();
    v1::StreamEvent piece = StreamEventOf(v1::STREAM_EVENT_KIND_RECEIVE, std::exchange(body_, ""));
    piece.set_binary(true);
    setup_.tell(std::move(piece));
  }

  absl::Time StreamsAt() const {
    // The browser may answer a challenge, and ask again.
    if (head_.status() == 401 || head_.status() == 407) return absl::InfiniteFuture();
    const std::string type = absl::AsciiStrToLower(Header("content-type"));
    const Permit& permit = setup_.permit;
    // A frame takes only a text piece by piece.
    if (permit.is_document && !type.starts_with("text/") && !IsDownload(head_.response_headers()))
      return absl::InfiniteFuture();
    // Nothing can be done with a part of a failure or of one JSON value, as a rule.
    const bool is_open_ended = Header("content-length").empty() && !permit.is_document && head_.status() < 400 &&
                               type.substr(0, type.find(';')) != "application/json";
    return head_came_at_ + (is_open_ended ? permit.stream_after / 6 : permit.stream_after);
  }
  bool HasBody() const {
    return call_.method != "HEAD" && head_.status() != 204 && head_.status() != 205 && head_.status() != 304;
  }
  bool IsFull() const { return unhanded_ > kMaxBodySize || call_.backlog() > kMaxBrowserBacklog; }
  absl::Time EndOfPiece() const { return std::min(last_bytes_at_ + kPieceGap, first_bytes_at_ + kLongestPiece); }

  Setup setup_;
  Call& call_;
  State state_ = kAsking;
  v1::Exchange head_;
  // What has come, and has not gone on.
  std::string body_;
  absl::Time head_came_at_;
  absl::Time first_bytes_at_;
  absl::Time last_bytes_at_;
  // The bytes that the session has been told of, and has not handed back.
  size_t unhanded_ = 0;
  bool paused_ = false;
  std::optional<Upstream> upstream_;
};

}  // namespace

std::unique_ptr<Relay> RelayResponse(Relay::Setup setup) { return std::make_unique<ResponseRelay>(std::move(setup)); }

}  // namespace retake
