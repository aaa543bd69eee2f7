#include "harness/network/replies.h"

#include <algorithm>

#include "harness/network/server_wait.h"
#include "harness/network/url.h"

namespace retake {
namespace {

// Nothing marks the end of a socket's reply, so silence does. The page gets what has come after a short one.
constexpr absl::Duration kShortSilence = absl::Milliseconds(100);
// What flows on for longer after a page has loaded, or has more messages, is a feed and not a reply.
constexpr absl::Duration kLongestGreeting = absl::Seconds(1);
constexpr int kLongestReply = 500;

}  // namespace

Replies::Replies(PageContext& context, Clock& clock) : context_(context), clock_(clock) {
  context_.cdp.On("Page.frameNavigated", [this](auto&, auto&) { page_loaded_in_step_ = true; });
}

absl::StatusOr<bool> Replies::Await(Stream& stream, bool is_addition) {
  const auto waiting = context_.timer.During(StepTimer::kNetwork);
  const absl::Time start = absl::Now();
  if (stream.kind == Stream::kSocket) RETURN_IF_ERROR(AwaitHandshake(stream));
  if (!is_addition) stream.reply_limit = LimitOfReply(stream, start);
  const int64_t arrivals_before = stream.arrivals;
  const auto closed = [&] {
    return stream.ended || (!stream.queue.empty() && stream.queue.back().kind() == v1::STREAM_EVENT_KIND_CLOSE);
  };
  const bool is_body = stream.kind == Stream::kBody;
  const auto goes_on = [&] { return !closed() && absl::Now() < EndOfSilence(stream, start, is_addition); };
  const auto count = [&] { return stream.arrivals - arrivals_before; };
  while (goes_on() && absl::Now() < stream.reply_limit && (is_body || count() <= kLongestReply))
    RETURN_IF_ERROR(PollAndFlush(context_, clock_, closed, stream.url));
  const bool gave_up = goes_on();
  if (gave_up && is_body) long_lived_.emplace(WithoutQuery(stream.url));
  if (!is_addition)
    stream.unanswered_asks = stream.last_arrival > start || !stream.queue.empty() ? 0 : stream.unanswered_asks + 1;
  stream.last_wait_end = absl::Now();
  waited_in_step_ += stream.last_wait_end - start;
  return gave_up && !is_body && count() > 1;
}

void Replies::EndStep() {
  waited_in_step_ = {};
  page_loaded_in_step_ = false;
}

absl::Status Replies::AwaitHandshake(const Stream& socket) {
  const auto answered = [&] { return socket.arrivals > 0 || socket.ended; };
  for (const absl::Time limit = Patience(absl::Now()); !answered() && absl::Now() < limit;)
    RETURN_IF_ERROR(PollAndFlush(context_, clock_, answered, socket.url));
  return absl::OkStatus();
}

absl::Time Replies::Patience(absl::Time since) const {
  return std::min(since + absl::Milliseconds(context_.settling.response_wait_ms()) - waited_in_step_,
                  EndOfServerWaits(context_));
}

absl::Time Replies::LimitOfReply(const Stream& stream, absl::Time start) const {
  const absl::Time now = absl::Now();
  const absl::Duration quiet = absl::Milliseconds(context_.settling.quiet_ms());
  const absl::Time limit = Patience(start);
  if (stream.kind == Stream::kBody) {
    // The response to what the action itself sent is always waited for.
    const bool is_background =
        stream.connected_at > context_.acted_at + kTickMs && long_lived_.contains(WithoutQuery(stream.url));
    return !is_background && !context_.settling.disabled() ? limit : std::min(limit, now + quiet);
  }
  // On a stream that was already talking, no silence will tell that a reply is over.
  const bool was_talking = !stream.is_new_in_step && stream.last_arrival > std::max(stream.last_wait_end, now - quiet);
  if (was_talking) return std::min(limit, now + quiet);
  const bool is_greeting = page_loaded_in_step_ && stream.is_new_in_step;
  return is_greeting ? std::min(limit, now + std::max(quiet, kLongestGreeting)) : limit;
}

absl::Time Replies::EndOfSilence(const Stream& stream, absl::Time start, bool is_addition) const {
  const absl::Duration quiet = absl::Milliseconds(context_.settling.quiet_ms());
  if (stream.kind == Stream::kBody) return absl::InfiniteFuture();
  if (is_addition || stream.last_arrival > start || !stream.queue.empty()) {
    // On the real clock the page has its messages at once, so there is no second wait for additions.
    const bool has_second_wait = stream.kind == Stream::kSocket && (context_.is_virtual() || !stream.has_sent);
    return stream.last_arrival + (has_second_wait && !is_addition ? kShortSilence : quiet);
  }
  // A server that has let two messages pass in silence is one that does not reply.
  return start + (stream.unanswered_asks < 2 ? quiet : quiet / 10);
}

}  // namespace retake
