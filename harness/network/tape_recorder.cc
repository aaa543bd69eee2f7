#include "harness/network/tape_recorder.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "recorder/format.h"

namespace retake {
namespace {

constexpr size_t kMaxInlinePayload = 4096;

bool IsBinaryType(absl::string_view type) {
  constexpr const char* kKinds[] = {"image/", "font/", "audio/", "video/", "application/wasm"};
  return !absl::StrContains(type, "svg") &&
         std::ranges::any_of(kKinds, [&](const char* kind) { return absl::StartsWithIgnoreCase(type, kind); });
}

std::string HideIfHttpOnly(std::string cookie) {
  const std::vector<std::string> parts = absl::StrSplit(cookie, ';');
  const auto http_only = [](const std::string& part) {
    return absl::EqualsIgnoreCase(absl::StripAsciiWhitespace(part), "httponly");
  };
  const size_t value = parts[0].find('=') + 1;
  if (!std::ranges::any_of(parts, http_only) || value == parts[0].size()) return cookie;
  return cookie.replace(value, parts[0].size() - value, kHiddenCookieValue);
}

}  // namespace

void TapeRecorder::BeginStep(TranscriptWriter* writer, uint32_t step) {
  writer_ = writer;
  step_ = step;
}

void TapeRecorder::Number(v1::Exchange& exchange) {
  exchange.set_number(++exchange_count_);
  exchange.set_step(step_);
}

void TapeRecorder::Normalize(Message& message, const Headers& extra_headers) const {
  v1::Exchange& exchange = message.exchange;
  Headers& headers = *exchange.mutable_request_headers();
  for (const char* name : {"authorization", "proxy-authorization", "cookie"}) RemoveHeader(headers, name);
  for (const v1::HttpHeader& extra : extra_headers) RemoveHeader(headers, extra.name());

  // The browser draws a form's boundary from a source that no seed reaches.
  constexpr absl::string_view kBoundary = "----WebKitFormBoundary";
  const absl::string_view type = HeaderValue(headers, "content-type");
  const std::string drawn(type.substr(std::min(type.find(kBoundary), type.size())));
  const auto clean = [&](absl::string_view text) {
    return secrets_.Redact(drawn.empty() ? std::string(text) : absl::StrReplaceAll(text, {{drawn, kBoundary}}));
  };
  for (v1::HttpHeader& header : headers) header.set_value(clean(header.value()));
  message.request_body = clean(message.request_body);
  exchange.set_url(secrets_.Redact(exchange.url()));
  if (!message.request_body.empty()) exchange.set_request_body_id(BlobId(message.request_body));
}

absl::Status TapeRecorder::Write(const Message& message) {
  if (writer_ == nullptr) return absl::OkStatus();
  v1::Record record;
  v1::Exchange& exchange = *record.mutable_exchange() = message.exchange;
  for (v1::HttpHeader& header : *exchange.mutable_response_headers()) {
    const std::string value = secrets_.Redact(header.value());
    header.set_value(absl::EqualsIgnoreCase(header.name(), "set-cookie") ? HideIfHttpOnly(value) : value);
  }
  if (!message.request_body.empty())
    RETURN_IF_ERROR(writer_->AddBlob(message.request_body, /*compress=*/true).status());
  if (!message.response_body.empty()) {
    const bool as_it_is = secrets_.empty() || IsBinaryType(HeaderValue(exchange.response_headers(), "content-type"));
    const std::string redacted = as_it_is ? "" : secrets_.Redact(message.response_body);
    ASSIGN_OR_RETURN(*exchange.mutable_response_body_id(),
                     writer_->AddBlob(as_it_is ? message.response_body : redacted, /*compress=*/true));
  }
  return writer_->Append(record);
}

absl::Status TapeRecorder::Write(v1::StreamEvent event) {
  if (writer_ == nullptr) return absl::OkStatus();
  event.set_step(step_);
  event.set_data(secrets_.Redact(event.data()));
  if (event.data().size() > kMaxInlinePayload && event.kind() != v1::STREAM_EVENT_KIND_CONNECT) {
    ASSIGN_OR_RETURN(*event.mutable_data_id(), writer_->AddBlob(event.data(), /*compress=*/true));
    event.clear_data();
  }
  v1::Record record;
  *record.mutable_stream_event() = std::move(event);
  return writer_->Append(record);
}

}  // namespace retake
