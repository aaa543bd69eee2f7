#include "harness/network/tape_player.h"

#include <cstring>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "base/protobuf.h"
#include "harness/network/url.h"

namespace retake {
namespace {

// The cookie jar goes by today's date, so a cookie is given the life that it had when it was recorded.
std::string WithRecordedLife(const std::string& cookie, absl::Time recorded) {
  const std::string lower = absl::AsciiStrToLower(cookie);
  const size_t attribute = lower.find("expires=", lower.find(';'));
  if (attribute == std::string::npos || absl::StrContains(lower, "max-age=")) return cookie;
  const size_t start = attribute + std::strlen("expires=");
  const std::string date = absl::StrReplaceAll(cookie.substr(start, cookie.find(';', start) - start), {{"-", " "}});
  absl::Time expires;
  if (!absl::ParseTime("%a, %d %b %Y %H:%M:%S GMT", date, &expires, nullptr)) return cookie;
  return absl::StrCat(cookie, "; Max-Age=", absl::ToInt64Seconds(expires - recorded));
}

}  // namespace

TapePlayer::TapePlayer(const NetworkOptions& options) : options_(options) {
  for (const v1::Exchange& exchange : options_.tape->exchanges()) {
    exchanges_.Add({exchange.method(), Moved(exchange.url()), exchange.request_body_id()});
  }
  absl::flat_hash_map<uint32_t, size_t> positions;
  for (const v1::StreamEvent& event : options_.tape->stream_events()) {
    if (event.kind() == v1::STREAM_EVENT_KIND_CONNECT) {
      positions[event.stream()] = streams_.size();
      streams_.emplace_back();
      stream_index_.Add({.url = Moved(event.data())});
    }
    if (positions.contains(event.stream())) streams_[positions[event.stream()]].push_back(&event);
  }
}

absl::StatusOr<TapePlayer::Played> TapePlayer::Answer(Message& message) {
  v1::Exchange& exchange = message.exchange;
  const std::optional<TapeIndex::Match> match =
      exchanges_.Take({exchange.method(), exchange.url(), exchange.request_body_id()});
  if (!match) {
    exchange.set_failure("InternetDisconnected");
    return Played{};
  }
  const v1::Exchange& recorded = options_.tape->exchanges()[match->position];
  exchange.set_status(recorded.status());
  exchange.set_status_text(recorded.status_text());
  exchange.set_failure(recorded.failure());
  exchange.set_net_error(recorded.net_error());
  exchange.set_body_state(recorded.body_state());
  for (const v1::HttpHeader& header : recorded.response_headers()) {
    const bool is_cookie = absl::EqualsIgnoreCase(header.name(), "set-cookie");
    const absl::Time recorded_at = FromTimestamp(options_.tape->header().created_at());
    AddHeader(*exchange.mutable_response_headers(), header.name(),
              is_cookie ? WithRecordedLife(header.value(), recorded_at) : Moved(header.value()));
  }
  if (!recorded.response_body_id().empty()) {
    ASSIGN_OR_RETURN(message.response_body, options_.tape->ReadBlob(recorded.response_body_id()));
  }
  return Played{&recorded, match->difference};
}

absl::StatusOr<std::deque<v1::StreamEvent>> TapePlayer::TakeStream(const std::string& url) {
  std::deque<v1::StreamEvent> events;
  const std::optional<TapeIndex::Match> match = stream_index_.Take({.url = url});
  if (!match) return events;
  for (const v1::StreamEvent* recorded : streams_[match->position]) {
    v1::StreamEvent& event = events.emplace_back(*recorded);
    if (event.data_id().empty()) continue;
    ASSIGN_OR_RETURN(*event.mutable_data(), options_.tape->ReadBlob(event.data_id()));
    event.clear_data_id();
  }
  return events;
}

std::string TapePlayer::Moved(absl::string_view url) const {
  return MoveOrigin(url, options_.tape_origin, options_.moved_origin);
}

}  // namespace retake
