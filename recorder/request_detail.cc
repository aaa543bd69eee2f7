#include "recorder/request_detail.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"

namespace retake {
namespace {

RequestDetail::Body BodyToShow(const absl::StatusOr<std::string>& content, const TokenReplacer& tokens, size_t limit) {
  if (!content.ok()) return {.note = "not on the tape"};
  if (!IsText(*content)) return {.note = FormatBytes(content->size()) + " that are not text"};
  // A token that the limit cuts through must be replaced too.
  constexpr size_t kLongestToken = 16 << 10;
  return {
      .text = Shorten(ValidUtf8(tokens.Replace(absl::string_view(*content).substr(0, limit + kLongestToken))), limit),
      .note = content->size() > limit ? "the start of " + FormatBytes(content->size()) : ""};
}

// The pieces of a body that reached the page one by one.
std::string StreamedBody(const Recording& recording, uint32_t exchange) {
  std::string body;
  uint32_t stream = 0;
  for (const v1::StreamEvent& event : recording.stream_events()) {
    if (event.kind() == v1::STREAM_EVENT_KIND_CONNECT && event.exchange() == exchange) stream = event.stream();
    if (event.kind() != v1::STREAM_EVENT_KIND_RECEIVE || event.stream() != stream) continue;
    body += event.data_id().empty() ? event.data() : recording.ReadBlob(event.data_id()).value_or("");
  }
  return body;
}

void AddMessage(const google::protobuf::RepeatedPtrField<v1::HttpHeader>& headers, const RequestDetail::Body& body,
                std::string& text) {
  for (const v1::HttpHeader& header : headers) absl::StrAppend(&text, header.name(), ": ", header.value(), "\n");
  if (!body.text.empty()) absl::StrAppend(&text, "\n", body.text, body.text.ends_with('\n') ? "" : "\n");
  if (!body.note.empty()) absl::StrAppend(&text, "\n(Body: ", body.note, ")\n");
}

std::string OutcomeOf(const v1::Exchange& exchange) {
  if (!exchange.failure().empty()) return exchange.net_error().empty() ? exchange.failure() : exchange.net_error();
  return exchange.status() == 0 ? "no answer" : absl::StrCat(exchange.status());
}

}  // namespace

bool IsText(absl::string_view bytes) {
  const absl::string_view start = bytes.substr(0, 1024);
  // A page in an older encoding has a few such characters.
  const size_t odd = std::ranges::count(Characters(start), U'\uFFFD', &Character::code);
  return !absl::StrContains(start, '\0') && odd <= start.size() / 10;
}

RequestDetail DetailOfRequest(const Recording& recording, const TokenReplacer& tokens, const v1::Exchange& exchange,
                              size_t limit) {
  RequestDetail detail{.exchange = exchange};
  const auto read = [&](const std::string& id) -> RequestDetail::Body {
    if (id.empty()) return {};
    return limit == 0 ? RequestDetail::Body{.note = "left out"} : BodyToShow(recording.ReadBlob(id), tokens, limit);
  };
  detail.sent = read(exchange.request_body_id());
  detail.received = read(exchange.response_body_id());
  if (exchange.body_state() == v1::BODY_STATE_OMITTED) detail.received.note = "not on the tape";
  if (exchange.body_state() == v1::BODY_STATE_STREAMED)
    detail.received = BodyToShow(StreamedBody(recording, exchange.number()), tokens, limit);
  detail.exchange.clear_tokens();
  tokens.ReplaceIn(detail.exchange);
  return detail;
}

absl::StatusOr<RequestDetail> DetailOfRequest(const Recording& recording, const TokenReplacer& tokens, uint32_t number,
                                              size_t limit) {
  const auto found = std::ranges::find(recording.exchanges(), number, &v1::Exchange::number);
  if (found != recording.exchanges().end()) return DetailOfRequest(recording, tokens, *found, limit);
  return absl::NotFoundError(absl::StrCat("there is no request ", number, ": the tape has ",
                                          CountOf(recording.exchanges().size(), "request")));
}

std::string Describe(const v1::Exchange& exchange) {
  return absl::StrCat(exchange.method(), " ", Shorten(exchange.url(), 200), " → ", OutcomeOf(exchange));
}

std::string RequestText(const RequestDetail& detail) {
  const v1::Exchange& exchange = detail.exchange;
  std::string text = absl::StrCat("Request ", exchange.number(), ", sent in step ", exchange.step(), ":\n",
                                  exchange.method(), " ", Shorten(exchange.url(), 4000), "\n");
  AddMessage(exchange.request_headers(), detail.sent, text);
  absl::StrAppend(&text, exchange.mocked() ? "\nResponse, from a mock:\n" : "\nResponse:\n", OutcomeOf(exchange),
                  exchange.status_text().empty() ? "" : " ", exchange.status_text(), "\n");
  AddMessage(exchange.response_headers(), detail.received, text);
  return text;
}

}  // namespace retake
