#pragma once

#include <memory>
#include <optional>
#include <string>
#include <tuple>

#include "harness/network/http.h"
#include "harness/network/lines.h"
#include "harness/network/sources.h"
#include "harness/page/tabs.h"

namespace retake {

// Why an answer may not reach the page yet, though its turn has come: a mock or the latency.
struct Hold {
  // Whether it waits for something other than time.
  bool is_open_ended() const { return never || last_step.has_value(); }

  int64_t delay_ms = 0;
  bool never = false;
  // It waits until this step is otherwise over, or for the answer to a request that matches `after`.
  std::optional<uint32_t> last_step;
  std::string after;
  // Mocks::resets when it began.
  int resets = 0;
};

// One hop of a request, from when the browser pauses it until the page is given its answer.
struct Hop {
  enum State {
    // The browser holds it, and nothing is under way.
    kPaused,
    // It has gone on, to its server or to the proxy.
    kSent,
    // The browser holds the head of a response whose body has yet to be read.
    kHeadCame,
    kAnswered,
    kDelivered,
  };

  // Whether it has its place on the tape and its source. A request that the page gives up at once never gets this far.
  bool is_open() const { return message.exchange.number() != 0 || route == Sources::kShelf; }
  bool is_streamed() const { return message.exchange.body_state() == v1::BODY_STATE_STREAMED; }

  cdp::SessionId session;
  std::string fetch_id;
  std::string frame_id;
  State state = kPaused;
  absl::Time paused_at = absl::Now();
  // As the browser has them. The message's are without secrets.
  std::string url;
  Headers headers;
  Message message;
  Sources::Route route = Sources::kLive;
  // It must reach no server, since it may hold a stand-in.
  bool has_stand_in = false;
  // From the tape. It is reported on delivery.
  TapePlayer::Played played;
  Hold hold;
  // Set once it has gone to the proxy.
  std::shared_ptr<Line> line;
};

// A request of the page's, through all of its redirects.
struct Request {
  enum State {
    // The announcement of its next hop is to come. That may reach Retake after the hop's pause.
    kExpected,
    // It has a turn to come.
    kWaiting,
    // Its turn has come, but its hop has a Hold.
    kHeld,
    // The clock has gone on without its answer.
    kParked,
    // A service worker has answered it, and the page is reading that.
    kReading,
    // The page has no further use for it.
    kEnded,
  };
  enum Delivery {
    // At its turn in a pass of the gate.
    kInTurn,
    // As soon as it has its answer, and a step waits for that. This is the way of the real clock.
    kAwaited,
    // As soon as it has its answer: something waits for it that would otherwise stop the clock, or nothing does.
    kAtOnce,
  };

  bool has_ended() const { return state == kEnded; }
  bool is_import() const { return !std::get<3>(order).empty(); }
  bool is_announced() const { return !announcer.empty(); }

  std::string id;
  State state = kExpected;
  Delivery delivery = kInTurn;

  // These come from its announcement, if it has one.
  cdp::SessionId announcer;
  std::string frame_id;
  std::string loader_id;
  std::string type;
  std::string method;
  std::string url;
  std::string first_url;
  // Such as "GET https://example.com/".
  std::string label;
  // Equal for requests that one piece of code sends to one path.
  std::string signature;
  // Equal for such requests that also have one query, and so repeat each other.
  std::string repeat_key;
  int64_t sent_at = 0;
  // What the page had of a secret that was being typed when it sent the request.
  std::optional<Secrets::Replacement> typed_secret;
  // Lower goes first. By worker, since they run side by side; then by urgency, since the browser holds some requests
  // back until more urgent ones have been answered; then by announcement. The static imports below one script all
  // have that script's announcement, and go by their URLs.
  std::tuple<std::string, int, int64_t, std::string> order;
  // Set if it asks for a tab's document.
  std::shared_ptr<Tab> tab;
  // It is a style or a script without which the page is not itself, so a step waits for it up to its deadline.
  bool essential = false;
  // The page listens to the progress of its upload.
  bool watches_upload = false;

  std::optional<Hop> hop;
  // Without a proxy: what the browser says of the response apart from its pause, which lacks the cookies.
  std::optional<std::string> set_cookies;
};

// The key in PageContext::expected of a response that the page is reading.
inline std::string ReadingKey(absl::string_view request_id) { return "reading " + std::string(request_id); }

}  // namespace retake
