#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>

#include "harness/network/sources.h"
#include "harness/page/clock.h"

namespace retake {

// Carries WebSocket messages and streamed response bodies to the page, at ticks, from a server or from the tape.
// The page's end is js/runtime/streams.js, which also makes the real connections.
class Streams {
 public:
  Streams(PageContext& context, Tabs& tabs, Runtime& runtime, Clock& clock, Sources& sources);

  // Delivers what has come, after a short wait for the replies that the page has asked for. Says whether it did.
  absl::StatusOr<bool> Pass();

  // Whether the page has connected or sent, and no pass has followed.
  bool KeepsStepGoing() const;

  // Whether a server may send more.
  bool AwaitsServer() const;

  // Whether a reply has been delivered since the last call. What a server pushes unasked keeps no step going.
  bool TakeActivity() { return std::exchange(active_, false); }

  // As Gate::EndStep.
  std::vector<std::string> EndStep(bool at_limit);

 private:
  struct Stream {
    World world;
    int64_t id = 0;
    uint32_t number = 0;
    std::string url;
    bool is_socket = false;
    Sources::Route route = Sources::kLive;
    size_t tape_position = 0;
    // What is to be delivered. From the tape, also the sends that later events must wait for.
    std::deque<v1::StreamEvent> queue;
    // The ticks of the page's sends that have yet to be matched on the tape.
    std::deque<int64_t> sends;
    // How much later than on the tape the last connection or send was.
    int64_t lag = 0;
    bool asked = false;
    // A heartbeat kept a step going, so its later sends ask for nothing.
    bool recurring = false;
    int asks_in_step = 0;
    int unanswered_asks = 0;
    absl::Time last_arrival;
    bool ended = false;
  };

  void Connect(const World& world, const Json& message);
  void Receive(const World& world, const Json& message);
  absl::Status AwaitReply(Stream& stream);
  bool IsDue(Stream& stream);
  absl::Status Deliver(Stream& stream, v1::StreamEvent event);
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
};

}  // namespace retake
