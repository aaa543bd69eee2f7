#pragma once

// What a session and its proxy tell each other.

#include <string>
#include <variant>

#include <absl/time/time.h>

#include "harness/proxy/headers.h"
#include "retake/v1/tape.pb.h"

namespace retake {

// The request header that carries a request's ticket. A WebSocket's ticket is its Sec-WebSocket-Key.
inline constexpr char kTicketHeader[] = "x-retake-ticket";

// A larger body goes to the page unseen. CDP carries it in base64, in messages of at most 100 MiB.
inline constexpr size_t kMaxBodySize = size_t{64} << 20;

inline constexpr uint32_t kNoCloseCode = 1005;
inline constexpr uint32_t kAbnormalClose = 1006;

inline constexpr char kLocalNetworkError[] = "net::ERR_BLOCKED_BY_LOCAL_NETWORK_ACCESS_CHECKS";

// What the proxy is to do with the request that has a certain ticket.
struct Permit {
  // It goes to its server. Otherwise the browser gets `head`, and a body only if that says that it is streamed.
  bool live = false;
  v1::Exchange head;
  // It comes from a public page, so a server at a loopback or a private address must not get it.
  bool public_only = false;
  bool ignore_certificate_errors = false;
  // A body that has not ended this long after its head is streamed. A script gets one of unknown size sooner.
  absl::Duration stream_after = absl::InfiniteDuration();
  // A frame is to show it. If it is a slow download, it is passed on unseen rather than streamed.
  bool is_document = false;
  // For a WebSocket's handshake.
  Headers extra_headers;
  // "user:password", for a handshake whose server asks for Basic authentication.
  std::string login;
};

// A server's response, or the failure to get one. The browser gets its head after this has been told.
struct ServerAnswer {
  // Its status, headers, failure, body state and kind of address.
  v1::Exchange head;
  // Decoded, if it is neither streamed nor omitted.
  std::string body;
};

// What has happened to the request with a ticket. A stream's events reach the page only when they are handed back,
// except for what the page itself has sent.
struct ProxyNews {
  std::string ticket;
  std::variant<ServerAnswer, v1::StreamEvent> what;
};

inline v1::StreamEvent StreamEventOf(v1::StreamEventKind kind, std::string data = "") {
  v1::StreamEvent event;
  event.set_kind(kind);
  event.set_data(std::move(data));
  return event;
}

}  // namespace retake
