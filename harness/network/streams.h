#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>

#include <absl/container/flat_hash_set.h>

#include "harness/network/sources.h"
#include "harness/page/clock.h"

namespace retake {

// Carries WebSocket messages and streamed response bodies to the page, at ticks, from a server or from the tape.
// The page's end is js/runtime/streams.js, which also makes the real connections.
class Streams {
 public:
  Streams(PageContext& context, Tabs& tabs, Runtime& runtime, Clock& clock, Sources& sources);

  // Where a tick lies.
  enum class Phase {
    // Within an action.
    kActing,
    // After it. A socket that has answered may have more to say.
    kSettling,
    // After the quiet period. What a server pushes unasked is left for the next step, or this one would never end.
    kEnding,
    // Between two steps. Nothing is waited for.
    kPausing,
  };

  // Delivers what has come, after a wait for the replies that the page has asked for. Says whether it did.
  absl::StatusOr<bool> Pass(Phase phase);

  // Whether the page has connected or sent, and no pass has followed.
  bool KeepsStepGoing() const;

  // Whether a server may send more.
  bool AwaitsServer() const;

  // Whether a server has sent something that the page has yet to get.
  bool HasArrivals() const;

  // Whether a reply has been delivered since the last call. What a server pushes unasked keeps no step going.
  bool TakeActivity() { return std::exchange(active_, false); }

  // As Gate::EndStep.
  std::vector<std::string> EndStep(bool at_limit);

 private:
  enum class Kind {
    kSocket,
    // Server-sent events, which are meant to stay open.
    kEvents,
    // Any other response that comes in pieces.
    kBody,
  };

  struct Stream {
    World world;
    int64_t id = 0;
    uint32_t number = 0;
    std::string url;
    Kind kind = Kind::kSocket;
    Sources::Route route = Sources::kLive;
    size_t tape_position = 0;
    // What is to be delivered. From the tape, also the sends that later events must wait for.
    std::deque<v1::StreamEvent> queue;
    // The ticks of the page's sends that have yet to be matched on the tape.
    std::deque<int64_t> sends;
    // How much later than on the tape the last connection or send was.
    int64_t lag = 0;
    int64_t connected_at = 0;
    bool asked = false;
    bool has_sent = false;
    // A send has had an answer, which may be only an acknowledgement.
    bool may_add = false;
    bool is_new_in_step = true;
    bool reported_busy = false;
    // A heartbeat kept a step going, so its later sends ask for nothing.
    bool recurring = false;
    int asks_in_step = 0;
    int unanswered_asks = 0;
    int64_t arrivals = 0;
    absl::Time last_arrival;
    absl::Time last_wait_end;
    // When the wait for the reply to the latest ask ends, though the server is still sending.
    absl::Time reply_limit;
    bool ended = false;
  };

  void Connect(const World& world, const Json& message);
  void Receive(const World& world, const Json& message);
  absl::Status AwaitReply(Stream& stream, bool is_addition);
  absl::Status AwaitHandshake(const Stream& socket);
  // Waits a moment for `done`, and lets the page's own connections work.
  absl::Status Poll(absl::FunctionRef<bool()> done, const Stream& stream);
  // Until when the step may wait for what it began to wait for at `since`.
  absl::Time Patience(absl::Time since) const;
  absl::Time LimitOfReply(const Stream& stream, absl::Time start) const;
  absl::Time EndOfSilence(const Stream& stream, absl::Time start, bool is_addition) const;
  void ReportFlow(Stream& stream);
  bool IsDue(Stream& stream);
  // Says whether any of the first `limit` events was due.
  absl::StatusOr<bool> DeliverDue(Stream& stream, size_t limit);
  cdp::Connection::Pending Hand(Stream& stream, v1::StreamEvent event);
  void Tape(const Stream& stream, v1::StreamEvent event);
  static void Break(Stream& stream);

  PageContext& context_;
  Tabs& tabs_;
  Runtime& runtime_;
  Clock& clock_;
  Sources& sources_;
  std::vector<std::shared_ptr<Stream>> streams_;
  bool active_ = false;
  absl::Duration waited_in_step_;
  bool page_loaded_in_step_ = false;
  // The URLs, without queries, of bodies that outlasted a step's wait.
  absl::flat_hash_set<std::string> long_lived_;
};

}  // namespace retake
