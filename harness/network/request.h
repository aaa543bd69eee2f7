#pragma once

#include <memory>
#include <optional>
#include <string>
#include <tuple>

#include "harness/network/http.h"
#include "harness/network/sources.h"
#include "harness/page/tabs.h"

namespace retake {

// One hop of a request, from when the browser pauses it until the page is given its answer.
struct Hop {
  cdp::SessionId session;
  std::string fetch_id;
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

  // It has its place on the tape and its source. A request that the page gives up at once never gets this far.
  bool opened = false;
  // A server's response has begun, and nothing has been done with it yet.
  bool unread = false;
  bool answered = false;
  bool delivered = false;
  // Its answer is a part of a file that the tape has already.
  bool shelved = false;
};

// A request of the page's, through all of its redirects.
struct Request {
  std::string id;

  // These come from its announcement, which may reach Retake after its pause.
  bool announced = false;
  cdp::SessionId announcer;
  std::string frame_id;
  std::string loader_id;
  std::string type;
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
  // back until more urgent ones have been answered; then by announcement.
  std::tuple<std::string, int, int64_t> order;
  // Set if it asks for a tab's document.
  std::shared_ptr<Tab> tab;

  // No announcement is to be waited for.
  bool unannounced = false;
  // It is answered as soon as possible, not at a tick: something waits for it that would otherwise stop the clock.
  bool bypasses_gate = false;
  // It is a style or a script without which the page is not itself, so a step waits for it up to its deadline.
  bool essential = false;
  // A step waits for it.
  bool awaited = false;
  // The clock has gone on without it.
  bool parked = false;
  // The page has no further use for it.
  bool ended = false;

  std::optional<Hop> hop;
  // What the browser says of the response apart from its pause, which lacks the cookies.
  std::optional<std::string> set_cookies;
};

// The key in PageContext::expected of a response that the page is reading.
inline std::string ReadingKey(absl::string_view request_id) { return "reading " + std::string(request_id); }

}  // namespace retake
