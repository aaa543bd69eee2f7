#include "harness/network/tape_player.h"

#include <algorithm>
#include <cstring>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "base/percent.h"
#include "base/protobuf.h"
#include "base/text.h"
#include "harness/network/url.h"
#include "harness/network/withholding.h"
#include "recorder/stand_in.h"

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

// Two bodies, each in quotes, around the first place at which they differ.
std::string Contrast(absl::string_view recorded, absl::string_view sent) {
  constexpr size_t kBefore = 60;
  constexpr size_t kShown = 140;
  const size_t same = std::ranges::mismatch(recorded, sent).in1 - recorded.begin();
  const size_t start = same > kBefore ? same - kBefore : 0;
  const auto quote = [&](absl::string_view body) {
    if (body.empty()) return std::string("nothing");
    return absl::StrCat(start > 0 ? "…" : "", Shorten(ValidUtf8(body.substr(start, 2 * kShown)), kShown));
  };
  return absl::StrCat("sent ", quote(sent), ", and the tape has ", quote(recorded));
}

v1::Event Notice(v1::EventKind kind, const v1::Exchange& exchange, absl::string_view what) {
  v1::Event event;
  event.set_kind(kind);
  event.set_text(absl::StrCat(exchange.method(), " ", Shorten(exchange.url(), 150), " ", what));
  return event;
}

}  // namespace

TapePlayer::TapePlayer(const NetworkOptions& options, const Secrets& secrets) : options_(options), secrets_(secrets) {
  for (const v1::Exchange& exchange : options_.tape->exchanges()) {
    // A mock answers again by itself. No request has an empty method.
    exchanges_.Add({exchange.mocked() ? "" : exchange.method(), Moved(exchange.url()), exchange.request_body_id()});
    if (IsWrite(exchange) && !exchange.mocked() && !IsAside(exchange.resource_type()))
      writes_.push_back(&exchange - options_.tape->exchanges().data());
  }
  absl::flat_hash_map<uint32_t, size_t> positions;
  for (const v1::StreamEvent& event : options_.tape->stream_events()) {
    if (event.kind() == v1::STREAM_EVENT_KIND_CONNECT) {
      positions[event.stream()] = streams_.size();
      if (event.exchange() != 0) stream_of_exchange_[event.exchange()] = streams_.size();
      stream_index_.Add({.url = streams_.emplace_back(Stream{Moved(event.data())}).url});
    }
    if (!positions.contains(event.stream())) continue;
    Stream& stream = streams_[positions[event.stream()]];
    // Format version 1 has the closing of a socket that was not open yet, which sends nothing.
    if (event.kind() == v1::STREAM_EVENT_KIND_SEND && stream.events.size() == 1) continue;
    stream.events.push_back(&event);
    if (event.kind() == v1::STREAM_EVENT_KIND_SEND) stream.unsent.push_back(&event);
  }
}

absl::StatusOr<TapePlayer::Played> TapePlayer::Answer(Message& message, bool counts_repeats) {
  v1::Exchange& exchange = message.exchange;
  Played played{.excused = IsWrite(exchange) && IsExcused(exchange.url())};
  const std::optional<TapeIndex::Match> match =
      exchanges_.Take({exchange.method(), exchange.url(), exchange.request_body_id()});
  if (!match) {
    exchange.set_failure("InternetDisconnected");
    if (!played.excused) played.notice = Notice(v1::EVENT_KIND_TAPE_MISS, exchange, "is not on the tape");
    return played;
  }
  const v1::Exchange& recorded = options_.tape->exchanges()[match->position];
  played.recorded = &recorded;
  if (!played.excused && !message.withheld) {
    ASSIGN_OR_RETURN(played.notice, Compare(message, *match, counts_repeats));
  }
  exchange.set_status(recorded.status());
  // The headers that held these are hidden on the tape, but a body may repeat them.
  exchange.mutable_tokens()->MergeFrom(recorded.tokens());
  exchange.set_status_text(recorded.status_text());
  exchange.set_failure(recorded.failure());
  exchange.set_net_error(recorded.net_error());
  exchange.set_body_state(recorded.body_state());
  exchange.set_public_address(recorded.public_address());
  for (const v1::HttpHeader& header : recorded.response_headers()) {
    const bool is_cookie = absl::EqualsIgnoreCase(header.name(), "set-cookie");
    const absl::Time recorded_at = FromTimestamp(options_.tape->header().created_at());
    AddHeader(*exchange.mutable_response_headers(), header.name(),
              is_cookie ? WithRecordedLife(header.value(), recorded_at) : Moved(header.value()));
  }
  if (!recorded.response_body_id().empty()) {
    ASSIGN_OR_RETURN(message.response_body, options_.tape->ReadBlob(recorded.response_body_id()));
  }
  return played;
}

absl::StatusOr<std::optional<v1::Event>> TapePlayer::Compare(const Message& message, const TapeIndex::Match& match,
                                                             bool counts_repeats) {
  const v1::Exchange& exchange = message.exchange;
  const v1::Exchange& recorded = options_.tape->exchanges()[match.position];
  const auto notice = [&](bool counts, absl::string_view what) {
    return counts ? Notice(v1::EVENT_KIND_TAPE_WRITE, exchange, what)
                  : Notice(v1::EVENT_KIND_TAPE_NEAREST, exchange, absl::StrCat("has no exact match: it ", what));
  };
  const std::vector<std::string>& entered = secrets_.entered_stand_ins();
  if (!entered.empty() && entered.back().size() > 2 && absl::StrContains(message.request_body, entered.back())) {
    sent_stand_ins_ = entered.size();
  }
  if (match.kind == TapeIndex::Match::kExact) return std::nullopt;
  if (match.kind == TapeIndex::Match::kRepeated) {
    return notice(IsWrite(exchange) && counts_repeats, "was sent more often than the tape has it");
  }
  if (const std::string url = Moved(recorded.url()); !IsAlike(url, exchange.url())) {
    return notice(IsWrite(exchange), absl::StrCat("is not on the tape, where the nearest is ", url));
  }
  std::string body;
  if (!recorded.request_body_id().empty()) {
    ASSIGN_OR_RETURN(body, options_.tape->ReadBlob(recorded.request_body_id()));
  }
  if (IsAlike(body, message.request_body)) return std::nullopt;
  return notice(IsWrite(exchange) && !MayFollowFromStandIn(body, message.request_body),
                Contrast(body, message.request_body));
}

bool TapePlayer::IsAlike(absl::string_view recorded, absl::string_view sent) const {
  if (recorded == sent) return true;
  std::string expected = PercentDecoded(recorded);
  if (!options_.moved_origin.empty()) absl::StrReplaceAll({{options_.tape_origin, options_.moved_origin}}, &expected);
  // The page may have a real token, as from its storage state, where a shared tape has a stand-in.
  std::vector<std::string> stand_ins = secrets_.StandIns();
  std::ranges::copy(options_.tape->header().token_stand_ins(), std::back_inserter(stand_ins));
  return EqualButForStandIns(expected, PercentDecoded(sent), stand_ins);
}

// A page may hash or encrypt a secret before it sends it. A stand-in then gives other bytes of the same size.
bool TapePlayer::MayFollowFromStandIn(absl::string_view recorded, absl::string_view sent) {
  const size_t entered = secrets_.entered_stand_ins().size();
  return recorded.size() == sent.size() && std::exchange(sent_stand_ins_, entered) < entered;
}

bool TapePlayer::IsExcused(absl::string_view url, absl::string_view message) const {
  const auto matches = [&](const std::string& glob) { return MatchesGlob(message, glob); };
  return MatchesAnyUrl(url, options_.ignored_writes) ||
         (!message.empty() && std::ranges::any_of(options_.ignored_writes, matches));
}

absl::StatusOr<TapePlayer::TapedStream> TapePlayer::TakeStream(const std::string& url,
                                                               const v1::Exchange* recorded_head) {
  const auto own = stream_of_exchange_.find(recorded_head == nullptr ? 0 : recorded_head->number());
  const std::optional<TapeIndex::Match> match =
      own != stream_of_exchange_.end() ? TapeIndex::Match{own->second} : stream_index_.Take({.url = url});
  if (!match) return TapedStream();
  TapedStream stream{match->position};
  for (const v1::StreamEvent* recorded : streams_[match->position].events) {
    v1::StreamEvent& event = stream.events.emplace_back(*recorded);
    if (event.data_id().empty()) continue;
    ASSIGN_OR_RETURN(*event.mutable_data(), options_.tape->ReadBlob(event.data_id()));
    event.clear_data_id();
  }
  return stream;
}

std::string TapePlayer::CompareMessage(size_t position, const std::string& data, bool counts_repeats) {
  Stream& stream = streams_[position];
  const auto is_sent = [&](const v1::StreamEvent* event) {
    return event->kind() == v1::STREAM_EVENT_KIND_SEND && (data == kWithheld || IsAlike(DataOf(*event), data));
  };
  if (const auto found = std::ranges::find_if(stream.unsent, is_sent); found != stream.unsent.end()) {
    stream.unsent.erase(found);
    return "";
  }
  if (IsExcused(stream.url, data) || (!counts_repeats && std::ranges::any_of(stream.events, is_sent))) return "";
  std::erase_if(stream.unsent, [&](const v1::StreamEvent* event) { return IsExcused(stream.url, DataOf(*event)); });
  const std::string recorded = stream.unsent.empty() ? "" : DataOf(*stream.unsent.front());
  if (!stream.unsent.empty()) stream.unsent.pop_front();
  if (MayFollowFromStandIn(recorded, data)) return "";
  return absl::StrCat("The WebSocket ", Shorten(stream.url, 150), " ", Contrast(recorded, data));
}

std::vector<std::string> TapePlayer::TakeUnsentWrites(uint32_t last_step,
                                                      absl::FunctionRef<bool(absl::string_view url)> is_taped) {
  std::vector<std::string> unsent;
  const std::vector<v1::Exchange>& exchanges = options_.tape->exchanges();
  for (; !writes_.empty() && exchanges[writes_.front()].step() <= last_step; writes_.pop_front()) {
    const v1::Exchange& write = exchanges[writes_.front()];
    const std::string url = Moved(write.url());
    if (exchanges_.WasTaken(writes_.front()) || !is_taped(url) || IsExcused(url)) continue;
    unsent.push_back(absl::StrCat(write.method(), " ", Shorten(url, 150), " is on the tape, and was not sent"));
  }
  for (Stream& stream : streams_) {
    for (; !stream.unsent.empty() && stream.unsent.front()->step() <= last_step; stream.unsent.pop_front()) {
      const std::string data = DataOf(*stream.unsent.front());
      if (!is_taped(stream.url) || IsExcused(stream.url, data)) continue;
      unsent.push_back(absl::StrCat("The WebSocket ", Shorten(stream.url, 150), " ", Contrast(data, "")));
    }
  }
  return unsent;
}

// TakeStream reports a blob that cannot be read.
std::string TapePlayer::DataOf(const v1::StreamEvent& event) const {
  return event.data_id().empty() ? event.data() : options_.tape->ReadBlob(event.data_id()).value_or("");
}

std::string TapePlayer::Moved(absl::string_view url) const {
  return MoveOrigin(url, options_.tape_origin, options_.moved_origin);
}

}  // namespace retake
