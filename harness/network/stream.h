#pragma once

#include <deque>
#include <memory>
#include <string>

#include "harness/network/lines.h"
#include "harness/network/sources.h"

namespace retake {

// A WebSocket or a streamed body, as far as it has come.
struct Stream {
  enum Kind {
    kSocket,
    // Server-sent events, which are meant to stay open.
    kEvents,
    // Any other response that comes in pieces.
    kBody,
  };

  // The browser's name for its request, and the session that tells of it.
  std::string request_id;
  cdp::SessionId session;
  // Known only for a body.
  std::string frame_id;
  uint32_t number = 0;
  // As the browser has it, and as the tape does.
  std::string real_url;
  std::string url;
  Kind kind = kSocket;
  Sources::Route route = Sources::kLive;
  int64_t connected_at = 0;
  // The page time at which the gate gave it its turn. It has no other at that time.
  int64_t drained_at = -1;
  bool is_new_in_step = true;
  // The page has been handed its end, or has given it up.
  bool ended = false;
  // What is to be delivered. From the tape, also the sends that later events must wait for.
  std::deque<v1::StreamEvent> queue;

  // Null without a proxy, and until a socket has sent its handshake.
  std::shared_ptr<Line> line;
  // The bytes of a body, or the events of a socket, that the page has been handed and has yet to take.
  int64_t untaken = 0;
  // The messages that the page has said it sends, less those that have reached the proxy.
  int64_t unseen_sends = 0;
  // A pass has waited for its handshake to reach the proxy.
  bool has_waited = false;
  // The browser has ended it.
  bool gone = false;

  size_t tape_position = 0;
  // The ticks of the page's sends that have yet to be matched on the tape.
  std::deque<int64_t> sends;
  // How much later than on the tape the last connection or send was.
  int64_t lag = 0;

  // These decide a step's ticks, so they follow from the events alone, and are the same in a replay.
  //
  // The page has connected or sent, and no pass has followed.
  bool asked = true;
  bool has_sent = false;
  // A send has had an answer, which may be only an acknowledgement.
  bool may_add = false;
  // A heartbeat kept a step going, so its later sends ask for nothing.
  bool recurring = false;
  int asks_in_step = 0;
  bool reported_busy = false;

  // These decide only how long a live server is waited for.
  int unanswered_asks = 0;
  int64_t arrivals = 0;
  absl::Time last_arrival;
  absl::Time last_wait_end;
  // When the wait for the reply to the latest ask ends, though the server is still sending.
  absl::Time reply_limit;
};

}  // namespace retake
