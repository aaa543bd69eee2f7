#include <nghttp2/nghttp2.h>

#include <algorithm>
#include <map>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include "harness/proxy/call.h"

namespace retake {
namespace {

constexpr uint32_t kHttp2Window = 16 << 20;
// The most that Chromium uses.
constexpr uint32_t kHttp2Streams = 256;

absl::string_view AsText(const uint8_t* bytes, size_t size) { return {reinterpret_cast<const char*>(bytes), size}; }

class Http2Call : public Call {
 public:
  Http2Call(nghttp2_session* session, int32_t stream) : session_(session), stream_(stream) {}

  void Begin(uint32_t status, const Headers& response_headers, bool has_body) override {
    if (is_over()) return;
    std::vector<std::pair<std::string, std::string>> fields{{":status", absl::StrCat(status)}};
    for (const v1::HttpHeader& header : response_headers)
      fields.emplace_back(absl::AsciiStrToLower(header.name()), header.value());
    std::vector<nghttp2_nv> list;
    list.reserve(fields.size());
    for (auto& [name, value] : fields) {
      list.push_back({reinterpret_cast<uint8_t*>(name.data()), reinterpret_cast<uint8_t*>(value.data()), name.size(),
                      value.size(), NGHTTP2_NV_FLAG_NONE});
    }
    const nghttp2_data_provider provider{.source = {.ptr = this}, .read_callback = Provide};
    nghttp2_submit_response(session_, stream_, list.data(), list.size(), has_body ? &provider : nullptr);
  }

  void Write(absl::string_view bytes) override {
    if (is_over()) return;
    if (sent_ >= backlog()) unsent_.erase(0, std::exchange(sent_, 0));
    unsent_.append(bytes.data(), bytes.size());
    nghttp2_session_resume_data(session_, stream_);
  }

  void End(bool broken) override {
    if (is_over()) return;
    ending_ = broken ? kBroken : kWhole;
    nghttp2_session_resume_data(session_, stream_);
  }

  size_t backlog() const override { return unsent_.size() - sent_; }
  bool is_over() const override { return session_ == nullptr || ending_ != kNotYet; }
  void Abandon() { session_ = nullptr; }

  void AddField(absl::string_view name, absl::string_view value) {
    if (name == ":method") {
      method = std::string(value);
    } else if (name == ":authority") {
      origin = absl::StrCat("https://", value);
    } else if (name == ":path") {
      path = std::string(value);
    } else if (name == "cookie" && !headers.empty() && headers.rbegin()->name() == name) {
      absl::StrAppend(headers.rbegin()->mutable_value(), "; ", value);
    } else if (name != ":scheme") {
      AddHeader(headers, name, value);
    }
  }

 private:
  static ssize_t Provide(nghttp2_session*, int32_t, uint8_t* out, size_t room, uint32_t* flags,
                         nghttp2_data_source* source, void*) {
    Http2Call& call = *static_cast<Http2Call*>(source->ptr);
    const size_t size = call.unsent_.copy(reinterpret_cast<char*>(out), room, call.sent_);
    call.sent_ += size;
    if (call.backlog() == 0 && call.ending_ == kWhole) {
      *flags |= NGHTTP2_DATA_FLAG_EOF;
    } else if (size == 0) {
      return call.ending_ == kBroken ? NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE : NGHTTP2_ERR_DEFERRED;
    }
    return static_cast<ssize_t>(size);
  }

  nghttp2_session* session_;
  int32_t stream_;
  std::string unsent_;
  size_t sent_ = 0;
  enum { kNotYet, kWhole, kBroken } ending_ = kNotYet;
};

class Http2 : public Protocol {
 public:
  explicit Http2(Channel& channel) : channel_(channel) {
    nghttp2_session_callbacks* callbacks = nullptr;
    nghttp2_session_callbacks_new(&callbacks);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, OnHeader);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, OnData);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, OnFrame);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, OnClose);
    nghttp2_option* options = nullptr;
    nghttp2_option_new(&options);
    // What a browser may send and take, servers are to judge.
    nghttp2_option_set_no_http_messaging(options, 1);
    nghttp2_option_set_max_send_header_block_length(options, kHttp2Window);
    nghttp2_session_server_new2(&session_, callbacks, this, options);
    nghttp2_option_del(options);
    nghttp2_session_callbacks_del(callbacks);
    const nghttp2_settings_entry settings[] = {{NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, kHttp2Streams},
                                               {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, kHttp2Window}};
    nghttp2_submit_settings(session_, NGHTTP2_FLAG_NONE, settings, std::size(settings));
    nghttp2_session_set_local_window_size(session_, NGHTTP2_FLAG_NONE, 0, kHttp2Window);
  }

  ~Http2() override {
    for (const auto& [stream, call] : calls_) call->Abandon();
    nghttp2_session_del(session_);
  }

  void Receive(absl::string_view bytes, const Listener& on_call) override {
    if (nghttp2_session_mem_recv(session_, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()) < 0)
      channel_.Close();
    for (const std::shared_ptr<Http2Call>& call : std::exchange(whole_, {})) on_call(call);
  }

  void Send() override {
    const uint8_t* bytes = nullptr;
    for (ssize_t size = 0; (size = nghttp2_session_mem_send(session_, &bytes)) > 0;)
      channel_.Write(AsText(bytes, size));
  }

 private:
  static const std::shared_ptr<Http2Call>& CallOf(void* self, int32_t stream) {
    Http2& protocol = *static_cast<Http2*>(self);
    std::shared_ptr<Http2Call>& call = protocol.calls_[stream];
    if (!call) call = std::make_shared<Http2Call>(protocol.session_, stream);
    return call;
  }

  static int OnHeader(nghttp2_session*, const nghttp2_frame* frame, const uint8_t* name, size_t name_size,
                      const uint8_t* value, size_t value_size, uint8_t, void* self) {
    CallOf(self, frame->hd.stream_id)->AddField(AsText(name, name_size), AsText(value, value_size));
    return 0;
  }

  static int OnData(nghttp2_session*, uint8_t, int32_t stream, const uint8_t* bytes, size_t size, void* self) {
    absl::StrAppend(&CallOf(self, stream)->body, AsText(bytes, size));
    return 0;
  }

  static int OnFrame(nghttp2_session*, const nghttp2_frame* frame, void* self) {
    const bool is_request = frame->hd.type == NGHTTP2_HEADERS || frame->hd.type == NGHTTP2_DATA;
    if (is_request && (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) != 0)
      static_cast<Http2*>(self)->whole_.push_back(CallOf(self, frame->hd.stream_id));
    return 0;
  }

  static int OnClose(nghttp2_session*, int32_t stream, uint32_t, void* self) {
    if (const auto call = static_cast<Http2*>(self)->calls_.extract(stream)) call.mapped()->Abandon();
    return 0;
  }

  Channel& channel_;
  nghttp2_session* session_ = nullptr;
  std::map<int32_t, std::shared_ptr<Http2Call>> calls_;
  std::vector<std::shared_ptr<Http2Call>> whole_;
};

}  // namespace

std::unique_ptr<Protocol> SpeakHttp2(Channel& channel) { return std::make_unique<Http2>(channel); }

}  // namespace retake
