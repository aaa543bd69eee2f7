#include "harness/network/streams.h"

#include <algorithm>

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "harness/network/request.h"

namespace retake {
namespace {

constexpr size_t kMaxEventsPerPass = 2000;
constexpr uint32_t kAbnormalClose = 1006;

constexpr std::pair<v1::StreamEventKind, const char*> kEventNames[] = {{v1::STREAM_EVENT_KIND_OPEN, "open"},
                                                                       {v1::STREAM_EVENT_KIND_RECEIVE, "receive"},
                                                                       {v1::STREAM_EVENT_KIND_SEND, "send"},
                                                                       {v1::STREAM_EVENT_KIND_CLOSE, "close"},
                                                                       {v1::STREAM_EVENT_KIND_ERROR, "error"}};

v1::StreamEvent FromPage(const Json& message) {
  v1::StreamEvent event;
  for (const auto& [kind, name] : kEventNames) {
    if (message["type"].view() == name) event.set_kind(kind);
  }
  event.set_binary(message["binary"].boolean());
  event.set_data(event.binary() ? message["data"].bytes() : message["data"].text());
  event.set_close_code(message["code"].integer());
  return event;
}

JsonObject ForPage(const v1::StreamEvent& event) {
  JsonObject message{{"binary", event.binary()},
                     {"data", event.binary() ? absl::Base64Escape(event.data()) : ValidUtf8(event.data())},
                     {"code", event.close_code()}};
  for (const auto& [kind, name] : kEventNames) {
    if (event.kind() == kind) message["type"] = name;
  }
  return message;
}

}  // namespace

Streams::Streams(PageContext& context, Tabs& tabs, Runtime& runtime, Clock& clock, Sources& sources)
    : context_(context), tabs_(tabs), runtime_(runtime), clock_(clock), sources_(sources), replies_(context, clock) {
  runtime.On("connect", [this](auto& world, auto& message) { Connect(world, message); });
  runtime.On("stream", [this](auto& world, auto& message) { Receive(world, message); });
  const auto end_if = [this](auto gone) {
    for (const auto& stream : streams_) stream->ended = stream->ended || gone(stream->world);
  };
  context_.cdp.On("Runtime.executionContextDestroyed", [end_if](auto& session, auto& event) {
    end_if([&](const World& world) { return world == World{session, event["executionContextId"].integer()}; });
  });
  context_.cdp.On("Runtime.executionContextsCleared", [end_if](auto& session, auto&) {
    end_if([&](const World& world) { return world.session == session; });
  });
  context_.cdp.On("Target.detachedFromTarget", [this, end_if](auto&, auto&) {
    end_if([&](const World& world) { return tabs_.Find(world.session) == nullptr; });
  });
}

void Streams::Connect(const World& world, const Json& message) {
  context_.expected.Meet(ReadingKey(message["request"].view()));
  Stream& stream = *streams_.emplace_back(std::make_shared<Stream>(Stream{
      .world = world,
      .id = message["id"].integer(),
      .number = sources_.recorder().NumberStream(),
      .url = sources_.recorder().StoredUrl(message["url"].view()),
      .kind = message["socket"].boolean() ? Stream::kSocket
                                          : (message["events"].boolean() ? Stream::kEvents : Stream::kBody),
      .route = sources_.RouteOf(message["url"].view()),
      .connected_at = context_.page_time(),
  }));
  v1::StreamEvent connection;
  connection.set_kind(v1::STREAM_EVENT_KIND_CONNECT);
  connection.set_data(stream.url);
  Tape(stream, std::move(connection));

  if (stream.route == Sources::kLive) return void(runtime_.Start(world, CallExpression("__retake.dial", {stream.id})));
  if (stream.route == Sources::kTape) {
    absl::StatusOr<TapePlayer::TapedStream> taped = sources_.player().TakeStream(stream.url);
    if (!taped.ok()) return context_.cdp.Fail(taped.status());
    stream.queue = std::move(taped->events);
    stream.tape_position = taped->position;
    stream.sends.push_back(context_.page_time());
    if (!stream.queue.empty()) return;
    context_.journal.Note(v1::EVENT_KIND_TAPE_MISS, absl::StrCat("The stream ", stream.url, " is not on the tape"),
                          stream.url);
  } else {
    context_.journal.Note(v1::EVENT_KIND_BLOCKED, absl::StrCat("The WebSocket ", stream.url, " is not allowed"),
                          stream.url);
  }
  Break(stream);
}

void Streams::Break(Stream& stream) {
  stream.route = Sources::kBlocked;
  stream.queue.assign(2, {});
  stream.queue[0].set_kind(v1::STREAM_EVENT_KIND_ERROR);
  stream.queue[1].set_kind(v1::STREAM_EVENT_KIND_CLOSE);
  stream.queue[1].set_close_code(kAbnormalClose);
}

void Streams::Receive(const World& world, const Json& message) {
  const auto found = std::ranges::find_if(streams_, [&](const auto& stream) {
    return !stream->ended && stream->world == world && stream->id == message["id"].integer();
  });
  if (found == streams_.end()) return;
  Stream& stream = **found;
  v1::StreamEvent event = FromPage(message);
  if (event.kind() == v1::STREAM_EVENT_KIND_SEND) {
    stream.asked = stream.asked || !stream.recurring || context_.page_time() == context_.acted_at;
    stream.has_sent = true;
    event.set_data(sources_.recorder().StoredMessage(event.data()));
    if (stream.route == Sources::kTape) {
      stream.sends.push_back(context_.page_time());
      const std::string difference = sources_.player().CompareMessage(stream.tape_position, event.data(),
                                                                      /*counts_repeats=*/context_.is_virtual());
      if (!difference.empty()) context_.journal.Note(v1::EVENT_KIND_TAPE_WRITE, difference, stream.url);
    }
    return Tape(stream, std::move(event));
  }
  stream.last_arrival = absl::Now();
  ++stream.arrivals;
  if (context_.is_virtual()) return stream.queue.push_back(std::move(event));
  active_ = active_ || stream.asked;
  Hand(stream, std::move(event));
}

absl::StatusOr<bool> Streams::Pass(Phase phase) {
  std::erase_if(streams_, [](const auto& stream) { return stream->ended; });
  bool any_delivered = false;
  for (const std::shared_ptr<Stream>& stream : std::vector(streams_)) {
    // The server never had this connection, so the page must make a new one.
    if (stream->route == Sources::kTape && sources_.RouteOf(stream->url) != Sources::kTape) Break(*stream);
    if (phase == Phase::kPausing) stream->asked = stream->may_add = false;
    const bool is_live = stream->route == Sources::kLive;
    const bool is_addition = !stream->asked && phase != Phase::kActing && std::exchange(stream->may_add, false);
    if (is_live && (stream->asked || is_addition)) RETURN_IF_ERROR(AwaitReply(*stream, is_addition));
    const bool asked = std::exchange(stream->asked, false);
    stream->asks_in_step += asked ? 1 : 0;
    if (is_live && phase == Phase::kEnding && !asked && !is_addition) continue;

    const bool had_sent = stream->has_sent;
    // What arrives meanwhile waits for the next pass, or an echo would never end.
    const size_t limit = is_live ? std::min(kMaxEventsPerPass, stream->queue.size()) : kMaxEventsPerPass;
    ASSIGN_OR_RETURN(const bool delivered, DeliverDue(*stream, limit));
    if (asked) stream->may_add = had_sent && delivered;
    active_ = active_ || (delivered && (asked || is_addition));
    any_delivered = any_delivered || delivered;
  }
  return any_delivered;
}

absl::Status Streams::AwaitReply(Stream& stream, bool is_addition) {
  ASSIGN_OR_RETURN(const bool is_feed, replies_.Await(stream, is_addition));
  // On the virtual clock the report travels with an event, so that a replay makes it too.
  if (is_feed && !stream.queue.empty()) stream.queue.front().set_reported_busy(true);
  if (is_feed && stream.queue.empty()) ReportFlow(stream);
  return absl::OkStatus();
}

void Streams::ReportFlow(Stream& stream) {
  if (std::exchange(stream.reported_busy, true)) return;
  context_.journal.Note(v1::EVENT_KIND_STILL_BUSY, absl::StrCat(Shorten(stream.url, 200), " keeps sending messages"),
                        stream.url);
}

bool Streams::IsDue(Stream& stream) {
  if (stream.route != Sources::kTape) return !stream.queue.empty();
  // An event follows the page's last send as closely as it did in the recording.
  for (; !stream.queue.empty(); stream.queue.pop_front()) {
    const v1::StreamEvent& next = stream.queue.front();
    if (next.kind() != v1::STREAM_EVENT_KIND_CONNECT && next.kind() != v1::STREAM_EVENT_KIND_SEND) {
      return context_.page_time() >= next.tick() + stream.lag;
    }
    if (stream.sends.empty()) return false;
    stream.lag = stream.sends.front() - next.tick();
    stream.sends.pop_front();
  }
  return false;
}

absl::StatusOr<bool> Streams::DeliverDue(Stream& stream, size_t limit) {
  size_t count = 0;
  const auto has_next = [&] { return count < limit && !stream.ended && IsDue(stream); };
  // On a tape, the page's answer to one batch may make the next due.
  while (has_next()) {
    cdp::Connection::Pending last;
    for (; has_next(); ++count) {
      v1::StreamEvent event = std::move(stream.queue.front());
      stream.queue.pop_front();
      last = Hand(stream, std::move(event));
    }
    if (!context_.is_virtual()) continue;
    runtime_.Finish(last).IgnoreError();  // Its frame may be gone.
    const Target* target = tabs_.Find(stream.world.session);
    if (target != nullptr && target->kind == Target::kWorker && target->tab) runtime_.WakeWorkers(*target->tab);
    RETURN_IF_ERROR(clock_.Flush(/*with_motion=*/false).status());
  }
  return count > 0;
}

cdp::Connection::Pending Streams::Hand(Stream& stream, v1::StreamEvent event) {
  if (event.reported_busy()) ReportFlow(stream);
  if (event.kind() == v1::STREAM_EVENT_KIND_ERROR) {
    v1::LogEntry entry;
    entry.set_level(v1::LOG_LEVEL_ERROR);
    entry.set_source(v1::LOG_SOURCE_NETWORK);
    entry.set_url(stream.url);
    entry.set_text(
        absl::StrCat(stream.kind == Stream::kSocket ? "WebSocket " : "The response of ", stream.url, " failed"));
    context_.journal.Log(std::move(entry));
  }
  stream.ended = event.kind() == v1::STREAM_EVENT_KIND_CLOSE;
  auto handed = runtime_.Start(stream.world, CallExpression("__retake.deliver", {stream.id, ForPage(event)}));
  Tape(stream, std::move(event));
  return handed;
}

void Streams::Tape(const Stream& stream, v1::StreamEvent event) {
  event.set_stream(stream.number);
  event.set_tick(context_.page_time());
  sources_.recorder().Write(std::move(event));
}

bool Streams::KeepsStepGoing() const {
  return std::ranges::any_of(streams_, [](const auto& stream) { return stream->asked && !stream->ended; });
}

bool Streams::AwaitsServer() const {
  return std::ranges::any_of(streams_,
                             [](const auto& stream) { return stream->route == Sources::kLive && !stream->ended; });
}

bool Streams::HasArrivals() const {
  return std::ranges::any_of(streams_, [](const auto& stream) {
    return stream->route == Sources::kLive && !stream->ended && !stream->queue.empty();
  });
}

std::vector<std::string> Streams::EndStep(bool at_limit) {
  std::vector<std::string> busy;
  for (const auto& stream : streams_) {
    const bool is_unfinished =
        std::exchange(stream->is_new_in_step, false) && stream->kind == Stream::kBody && !stream->ended;
    if (is_unfinished && !context_.settling.disabled()) {
      context_.journal.Note(v1::EVENT_KIND_STILL_BUSY,
                            absl::StrCat("The response of ", Shorten(stream->url, 200),
                                         " is still streaming; later steps do not wait for it"),
                            stream->url);
    }
    if (std::exchange(stream->asks_in_step, 0) < 3 || !at_limit || stream->recurring) continue;
    stream->recurring = true;
    busy.push_back(absl::StrCat("messages to ", Shorten(stream->url, 200)));
  }
  replies_.EndStep();
  return busy;
}

}  // namespace retake
