#pragma once

#include <memory>
#include <string>

#include "harness/network/replies.h"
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
  void Connect(const World& world, const Json& message);
  void Receive(const World& world, const Json& message);
  absl::Status AwaitReply(Stream& stream, bool is_addition);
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
  Replies replies_;
};

}  // namespace retake
