// The half of Streams that listens: to the browser for what the page does, and to the proxy for what servers send.

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "harness/network/streams.h"

namespace retake {
namespace {

constexpr char kUnseenClose[] = "a WebSocket to close";
constexpr absl::Duration kTakeWait = absl::Seconds(2);

v1::StreamEvent ObservedMessage(v1::StreamEventKind kind, const Json& frame) {
  const bool binary = frame["opcode"].integer() == 2;
  v1::StreamEvent event = StreamEventOf(kind, binary ? frame["payloadData"].bytes() : frame["payloadData"].text());
  event.set_binary(binary);
  return event;
}

v1::StreamEvent ObservedPiece(const Json& base64) {
  v1::StreamEvent event = StreamEventOf(v1::STREAM_EVENT_KIND_RECEIVE, base64.bytes());
  event.set_binary(true);
  return event;
}

Headers HeadersOf(const Json& object) {
  Headers headers;
  for (const auto& [name, value] : object.members()) AddHeader(headers, name, value.view());
  return headers;
}

}  // namespace

void Streams::OnEvent(const char* name, const std::function<void(Stream&, const Json&)>& listener) {
  context_.cdp.On(name, [this, listener](auto&, const Json& event) {
    const auto found = std::ranges::find_if(streams_, [id = event["requestId"].view()](const auto& stream) {
      return stream->request_id == id && !stream->gone;
    });
    if (found == streams_.end()) return;
    Stream& stream = **found;
    listener(stream, event);
    Expect(stream);
  });
}

void Streams::ListenToBodies() {
  OnEvent("Network.responseReceived",
          [this](Stream& body, auto&) { context_.expected.Meet(ReadingKey(body.request_id)); });
  OnEvent("Network.dataReceived", [this](Stream& body, const Json& event) {
    body.untaken -= event["dataLength"].integer();
    if (!body.line && event["data"].exists()) NoteArrival(body, ObservedPiece(event["data"]));
  });
  OnEvent("Network.loadingFinished", [this](Stream& body, auto&) {
    if (!body.line) NoteArrival(body, StreamEventOf(v1::STREAM_EVENT_KIND_CLOSE));
    NoteGone(body);
  });
  OnEvent("Network.loadingFailed", [this](Stream& body, const Json& event) {
    if (!body.line && !event["canceled"].boolean()) {
      NoteArrival(body, StreamEventOf(v1::STREAM_EVENT_KIND_ERROR));
      NoteArrival(body, StreamEventOf(v1::STREAM_EVENT_KIND_CLOSE));
    }
    NoteGone(body);
  });

  // The browser does not always say that the streams of a document which is gone have ended.
  const auto end_if = [this](auto is_gone) {
    for (const auto& stream : streams_) {
      if (is_gone(*stream)) NoteGone(*stream);
    }
  };
  context_.cdp.On("Page.frameNavigated", [end_if](auto& session, const Json& event) {
    const Json frame = event["frame"];
    end_if([&](const Stream& stream) {
      const bool inside =
          frame["parentId"].exists() ? stream.frame_id == frame["id"].view() : stream.session == session;
      return inside && stream.request_id != frame["loaderId"].view();
    });
  });
  context_.cdp.On("Page.frameDetached", [end_if](auto&, const Json& event) {
    end_if([&](const Stream& stream) { return stream.frame_id == event["frameId"].view(); });
  });
  context_.cdp.On("Target.detachedFromTarget", [this, end_if](auto&, auto&) {
    end_if([&](const Stream& stream) { return tabs_.Find(stream.session) == nullptr; });
  });
}

void Streams::ListenToSockets() {
  context_.cdp.On("Network.webSocketCreated", [this](auto& session, auto& event) { ConnectSocket(session, event); });
  OnEvent("Network.webSocketWillSendHandshakeRequest", [this](Stream& socket, const Json& event) {
    if (lines_.has_proxy()) AdmitHandshake(socket, event["request"]);
  });
  OnEvent("Network.webSocketHandshakeResponseReceived", [this](Stream& socket, const Json& event) {
    if (socket.line) return void(--socket.untaken);
    const Headers headers = HeadersOf(event["response"]["headers"]);
    v1::StreamEvent open =
        StreamEventOf(v1::STREAM_EVENT_KIND_OPEN, std::string(HeaderValue(headers, "sec-websocket-protocol")));
    open.set_extensions(std::string(HeaderValue(headers, "sec-websocket-extensions")));
    NoteArrival(socket, std::move(open));
  });
  OnEvent("Network.webSocketFrameReceived", [this](Stream& socket, const Json& event) {
    if (socket.line) return void(--socket.untaken);
    NoteArrival(socket, ObservedMessage(v1::STREAM_EVENT_KIND_RECEIVE, event["response"]));
  });
  OnEvent("Network.webSocketFrameSent", [this](Stream& socket, const Json& event) {
    if (socket.line) return void(++socket.unseen_sends);
    NoteSend(socket, ObservedMessage(v1::STREAM_EVENT_KIND_SEND, event["response"]));
  });
  // The browser fails a socket by itself when the page closes it too early, or a rule forbids it.
  OnEvent("Network.webSocketFrameError", [this](Stream& socket, auto&) {
    if (!socket.ended) LogFailure(socket);
  });
  OnEvent("Network.webSocketClosed", [this](Stream& socket, auto&) {
    v1::StreamEvent close = StreamEventOf(v1::STREAM_EVENT_KIND_CLOSE);
    close.set_close_code(kNoCloseCode);
    if (!lines_.has_proxy()) NoteArrival(socket, std::move(close));
    NoteGone(socket);
    context_.expected.Meet(kUnseenClose);
    unseen_closes_ = 0;
  });
  runtime_.On("socketClosing", [this](auto&, auto&) {
    if (lines_.has_proxy() && ++unseen_closes_ > 0) context_.expected.Add(kUnseenClose, kUnseenClose, kTakeWait);
  });
}

Stream& Streams::Connect(Stream details, const v1::Exchange* recorded_head, uint32_t exchange) {
  Stream& stream = *streams_.emplace_back(std::make_shared<Stream>(std::move(details)));
  stream.number = sources_.recorder().NumberStream();
  stream.connected_at = context_.page_time();
  v1::StreamEvent connection = StreamEventOf(v1::STREAM_EVENT_KIND_CONNECT, stream.url);
  connection.set_exchange(exchange);
  Tape(stream, std::move(connection));
  if (stream.route != Sources::kTape) return stream;

  absl::StatusOr<TapePlayer::TapedStream> taped = sources_.player().TakeStream(stream.url, recorded_head);
  if (taped.ok()) {
    stream.queue = std::move(taped->events);
    stream.tape_position = taped->position;
    stream.sends.push_back(context_.page_time());
  } else {
    context_.cdp.Fail(taped.status());
  }
  if (!stream.queue.empty() && lines_.has_proxy()) return stream;
  const char* why =
      lines_.has_proxy() ? " is not on the tape" : " can be replayed only in a browser that Retake starts";
  context_.journal.Note(v1::EVENT_KIND_TAPE_MISS, absl::StrCat("The stream ", stream.url, why), stream.url);
  Break(stream);
  return stream;
}

void Streams::ConnectBody(const Request& request) {
  const Hop& hop = *request.hop;
  const v1::Exchange& exchange = hop.message.exchange;
  // The events that answer a POST, such as a model's tokens, come to an end.
  const bool has_events = exchange.method() == "GET" &&
                          absl::StrContains(HeaderValue(exchange.response_headers(), "content-type"), "event-stream");
  Stream& body = Connect({.request_id = request.id,
                          .session = request.announcer,
                          .frame_id = request.frame_id,
                          .url = exchange.url(),
                          .kind = has_events ? Stream::kEvents : Stream::kBody,
                          .route = hop.route},
                         hop.played.recorded, exchange.number());
  if (hop.line) return Follow(body, hop.line);
  context_.cdp.Post(request.announcer, "Network.streamResourceContent", {{"requestId", request.id}});
}

void Streams::ConnectSocket(const cdp::SessionId& session, const Json& created) {
  if (tabs_.Find(session) == nullptr) return;
  const std::string url = created["url"].text();
  Stream& socket = Connect({.request_id = created["requestId"].text(),
                            .session = session,
                            .real_url = url,
                            .url = sources_.recorder().StoredUrl(url),
                            .route = answers_.mocks().offline() ? Sources::kMock : sources_.RouteOf(url)},
                           nullptr, 0);
  if (socket.route == Sources::kLive || socket.route == Sources::kTape || !socket.queue.empty()) return;
  if (socket.route != Sources::kMock) {
    context_.journal.Note(v1::EVENT_KIND_BLOCKED, absl::StrCat("The WebSocket ", socket.url, " is not allowed"),
                          socket.url);
  }
  Break(socket);
}

void Streams::AdmitHandshake(Stream& socket, const Json& handshake) {
  const Headers headers = HeadersOf(handshake["headers"]);
  std::string url = "http" + socket.real_url.substr(2);
  const std::optional<v1::HttpCredentials> own = TakeCredentials(url);
  Permit permit{.live = socket.route == Sources::kLive,
                .public_only = answers_.local_network().IsPublicOnly("", headers, /*is_document=*/false),
                .extra_headers = sources_.access().HeadersFor(url)};
  if (const v1::HttpCredentials* login = own ? &*own : sources_.access().CredentialsFor(url, /*is_proxy=*/false))
    permit.login = absl::StrCat(login->user(), ":", login->password());
  Follow(socket, lines_.Open(permit, std::string(HeaderValue(headers, "sec-websocket-key"))));
}

void Streams::Follow(Stream& stream, std::shared_ptr<Line> line) {
  stream.line = std::move(line);
  const std::weak_ptr<Stream> weak =
      *std::ranges::find_if(streams_, [&](const auto& each) { return each.get() == &stream; });
  stream.line->Listen([this, weak](v1::StreamEvent event) {
    const std::shared_ptr<Stream> followed = weak.lock();
    if (!followed) return;
    if (event.kind() != v1::STREAM_EVENT_KIND_SEND) return NoteArrival(*followed, std::move(event));
    if (event.close_code() == 0) --followed->unseen_sends;
    if (event.close_code() != 0 && !followed->gone && --unseen_closes_ <= 0) context_.expected.Meet(kUnseenClose);
    NoteSend(*followed, std::move(event));
    Expect(*followed);
  });
}

void Streams::NoteSend(Stream& stream, v1::StreamEvent event) {
  stream.asked = stream.asked || !stream.recurring || context_.page_time() == context_.acted_at;
  stream.has_sent = true;
  event.set_data(event.close_code() != 0 ? "" : sources_.recorder().StoredMessage(event.data()));
  if (stream.route == Sources::kTape) {
    stream.sends.push_back(context_.page_time());
    const std::string difference = sources_.player().CompareMessage(stream.tape_position, event.data(),
                                                                    /*counts_repeats=*/context_.is_virtual());
    if (!difference.empty()) context_.journal.Note(v1::EVENT_KIND_TAPE_WRITE, difference, stream.url);
  }
  Tape(stream, std::move(event));
}

void Streams::NoteArrival(Stream& stream, v1::StreamEvent event) {
  if (stream.ended || stream.route != Sources::kLive) return;
  if (stream.line && stream.line->answer && stream.line->answer->head.net_error() == kLocalNetworkError) {
    answers_.local_network().ReportBlocked("The WebSocket " + Shorten(stream.url, 300), stream.url);
    stream.line->answer.reset();
  }
  stream.last_arrival = absl::Now();
  ++stream.arrivals;
  if (context_.is_virtual() && stream.line) return stream.queue.push_back(std::move(event));
  active_ = active_ || stream.asked;
  Hand(stream, std::move(event));
}

void Streams::Expect(const Stream& stream) {
  const std::string key = "stream " + stream.request_id;
  const bool waits = context_.is_virtual() && !stream.gone && (stream.untaken > 0 || stream.unseen_sends > 0);
  if (waits) return context_.expected.Add(key, "the page's end of " + Shorten(stream.url, 200), kTakeWait);
  context_.expected.Meet(key);
}

void Streams::NoteGone(Stream& stream) {
  stream.ended = stream.gone = true;
  context_.expected.Meet(ReadingKey(stream.request_id));
  Expect(stream);
}

}  // namespace retake
