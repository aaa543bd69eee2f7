#include "harness/network/streams.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "harness/network/server_wait.h"

namespace retake {
namespace {

constexpr size_t kMaxEventsPerPass = 2000;

}  // namespace

Streams::Streams(PageContext& context, Tabs& tabs, Runtime& runtime, Clock& clock, Sources& sources, Lines& lines,
                 Requests& requests)
    : context_(context),
      tabs_(tabs),
      runtime_(runtime),
      clock_(clock),
      sources_(sources),
      lines_(lines),
      answers_(requests.answers()),
      replies_(context, clock) {
  requests.OnStream([this](const Request& request) { ConnectBody(request); });
  ListenToBodies();
  ListenToSockets();
}

absl::StatusOr<bool> Streams::Pass(Phase phase) {
  std::erase_if(streams_, [](const auto& stream) { return stream->gone; });
  bool any_delivered = false;
  for (const std::shared_ptr<Stream>& stream : std::vector(streams_)) {
    if (stream->ended || stream->drained_at == context_.page_time()) continue;
    ASSIGN_OR_RETURN(const bool delivered, Pass(*stream, phase));
    any_delivered = any_delivered || delivered;
  }
  return any_delivered;
}

absl::Status Streams::Drain(const std::string& request_id) {
  const auto found = std::ranges::find(streams_, request_id, &Stream::request_id);
  if (found == streams_.end() || (*found)->ended || (*found)->kind != Stream::kBody) return absl::OkStatus();
  (*found)->drained_at = context_.page_time();
  return Pass(*std::shared_ptr(*found), Phase::kActing).status();
}

absl::StatusOr<bool> Streams::Pass(Stream& stream, Phase phase) {
  // The server never had a connection from the tape, so the page must make a new one.
  const bool has_gone_live = stream.route == Sources::kTape && sources_.RouteOf(stream.url) != Sources::kTape;
  if (has_gone_live || (answers_.mocks().offline() && stream.route != Sources::kBlocked)) Break(stream);
  if (phase == Phase::kPausing) stream.asked = stream.may_add = false;
  const bool is_live = stream.route == Sources::kLive;
  const bool is_addition = !stream.asked && phase != Phase::kActing && std::exchange(stream.may_add, false);
  if (is_live && (stream.asked || is_addition)) RETURN_IF_ERROR(AwaitReply(stream, is_addition));
  const bool asked = std::exchange(stream.asked, false);
  stream.asks_in_step += asked ? 1 : 0;
  if (is_live && phase == Phase::kEnding && !asked && !is_addition) return false;

  const bool had_sent = stream.has_sent;
  // What arrives meanwhile waits for the next pass, or an echo would never end.
  const size_t limit = is_live ? std::min(kMaxEventsPerPass, stream.queue.size()) : kMaxEventsPerPass;
  ASSIGN_OR_RETURN(const bool delivered, DeliverDue(stream, limit));
  if (asked) stream.may_add = had_sent && delivered;
  active_ = active_ || (delivered && (asked || is_addition));
  return delivered;
}

void Streams::Break(Stream& stream) {
  stream.route = Sources::kBlocked;
  stream.queue = {StreamEventOf(v1::STREAM_EVENT_KIND_ERROR), StreamEventOf(v1::STREAM_EVENT_KIND_CLOSE)};
  stream.queue[1].set_close_code(kAbnormalClose);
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

// The tape is searched for secrets and tokens piece by piece.
bool Streams::CutsValue(const Stream& stream, const v1::StreamEvent& piece) const {
  if (stream.kind == Stream::kSocket || stream.route != Sources::kLive || stream.queue.empty() ||
      piece.kind() != v1::STREAM_EVENT_KIND_RECEIVE || stream.queue.front().kind() != v1::STREAM_EVENT_KIND_RECEIVE)
    return false;
  constexpr size_t kNear = 4096;
  constexpr size_t kShortestToken = 16;
  const std::string before = piece.data().substr(piece.data().size() - std::min(piece.data().size(), kNear));
  const std::string after = stream.queue.front().data().substr(0, kNear);
  const auto ends_word = [](char c) { return !absl::ascii_isalnum(c) && !absl::StrContains("-_.+/=%", c); };
  const size_t begun = std::find_if(before.rbegin(), before.rend(), ends_word) - before.rbegin();
  const size_t rest = std::ranges::find_if(after, ends_word) - after.begin();
  const auto clean = [&](const std::string& text) {
    return sources_.secrets().Redact(text, Secrets::Place::kReceived);
  };
  return (begun > 0 && rest > 0 && begun + rest >= kShortestToken) ||
         clean(before) + clean(after) != clean(before + after);
}

absl::StatusOr<bool> Streams::DeliverDue(Stream& stream, size_t limit) {
  if (!lines_.has_proxy()) return false;
  // The browser lets sockets shake hands one after another.
  const auto is_reachable = [&] { return stream.line || stream.ended; };
  const absl::Time patience =
      std::min(absl::Now() + absl::Seconds(std::exchange(stream.has_waited, true) ? 0 : 5), EndOfServerWaits(context_));
  while (!is_reachable() && absl::Now() < patience)
    RETURN_IF_ERROR(PollAndFlush(context_, clock_, is_reachable, stream.url));
  size_t count = 0;
  for (; count < limit && !stream.ended && stream.line && IsDue(stream); ++count) {
    v1::StreamEvent event = std::move(stream.queue.front());
    stream.queue.pop_front();
    for (; CutsValue(stream, event); stream.queue.pop_front())
      event.mutable_data()->append(stream.queue.front().data());
    const bool is_error = event.kind() == v1::STREAM_EVENT_KIND_ERROR;
    Hand(stream, std::move(event));
    // An error goes together with the end that follows it.
    limit += is_error ? 1 : 0;
    if (!context_.is_virtual() || is_error) continue;
    RETURN_IF_ERROR(clock_.Flush(/*with_motion=*/false).status());
    const Target* target = tabs_.Find(stream.session);
    if (target == nullptr || target->kind != Target::kWorker || !target->tab) continue;
    runtime_.WakeWorkers(*target->tab);
    RETURN_IF_ERROR(clock_.Flush(/*with_motion=*/false).status());
  }
  return count > 0;
}

void Streams::Hand(Stream& stream, v1::StreamEvent event) {
  if (event.reported_busy()) ReportFlow(stream);
  if (event.kind() == v1::STREAM_EVENT_KIND_ERROR) LogFailure(stream);
  stream.ended = event.kind() == v1::STREAM_EVENT_KIND_CLOSE;
  if (stream.line) {
    // The end is taken when the browser says that the stream is gone.
    if (stream.kind != Stream::kSocket && event.kind() == v1::STREAM_EVENT_KIND_RECEIVE) {
      stream.untaken += static_cast<int64_t>(event.data().size());
    } else if (event.kind() != v1::STREAM_EVENT_KIND_ERROR) {
      ++stream.untaken;
    }
    stream.line->Hand(event);
  }
  Tape(stream, std::move(event));
  Expect(stream);
}

void Streams::LogFailure(const Stream& stream) {
  v1::LogEntry entry;
  entry.set_level(v1::LOG_LEVEL_ERROR);
  entry.set_source(v1::LOG_SOURCE_NETWORK);
  entry.set_url(stream.url);
  entry.set_text(
      absl::StrCat(stream.kind == Stream::kSocket ? "WebSocket " : "The response of ", stream.url, " failed"));
  context_.journal.Log(std::move(entry));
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
