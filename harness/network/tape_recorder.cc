#include "harness/network/tape_recorder.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "harness/network/url.h"
#include "harness/network/withholding.h"
#include "recorder/format.h"
#include "recorder/sharing.h"
#include "recorder/stand_in.h"
#include "recorder/token_search.h"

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

bool IsSentTo(const v1::Cookie& cookie, const std::string& host) {
  const std::string domain = cookie.domain().empty() ? HostOf(cookie.url()) : absl::AsciiStrToLower(cookie.domain());
  return domain.starts_with('.') ? absl::EndsWith("." + host, domain) : host == domain;
}

template <typename Item, typename Test>
void MoveIf(google::protobuf::RepeatedPtrField<Item>& from, google::protobuf::RepeatedPtrField<Item>& to,
            const Test& test) {
  const auto moved = std::stable_partition(from.begin(), from.end(), std::not_fn(test));
  to.Add(moved, from.end());
  from.erase(moved, from.end());
}

}  // namespace

bool IsHiddenCookie(const std::string& set_cookie) {
  const std::string hidden = absl::StrCat("=", kHiddenCookieValue, ";");
  return absl::StrContains(set_cookie, hidden) && set_cookie.find(hidden) == set_cookie.find('=') &&
         absl::StrContains(absl::AsciiStrToLower(set_cookie), "httponly");
}

void TapeRecorder::BeginStep(TranscriptWriter* writer, uint32_t step) {
  writer_ = writer;
  step_ = step;
}

void TapeRecorder::BeginLaunch(const v1::Settings& settings) {
  extra_headers_ = settings.extra_headers();
  storage_ = settings.storage_state();
}

void TapeRecorder::Open(Message& message, const std::optional<Secrets::Replacement>& typed) {
  v1::Exchange& exchange = message.exchange;
  exchange.set_number(++exchange_count_);
  exchange.set_step(step_);
  WriteStorageFor(exchange);
  TakeOutCredentials(exchange);
  message.secret_prefix = typed ? typed : secrets_.PrefixIn(exchange.url());
  if (!message.secret_prefix) message.secret_prefix = secrets_.PrefixIn(message.request_body);
  if (typed) Withhold(message, typed->text);

  // The browser draws a form's boundary from a source that no seed reaches.
  constexpr absl::string_view kBoundary = "----WebKitFormBoundary";
  Headers& headers = *exchange.mutable_request_headers();
  const absl::string_view type = HeaderValue(headers, "content-type");
  const std::string drawn(type.substr(std::min(type.find(kBoundary), type.size())));
  const auto clean = [&](absl::string_view text) {
    return secrets_.Redact(drawn.empty() ? std::string(text) : absl::StrReplaceAll(text, {{drawn, kBoundary}}),
                           Secrets::Place::kSent);
  };
  for (v1::HttpHeader& header : headers) header.set_value(clean(header.value()));
  message.request_body = clean(message.request_body);
  exchange.set_url(secrets_.Redact(exchange.url(), Secrets::Place::kSent));
  if (!message.request_body.empty()) exchange.set_request_body_id(BlobId(message.request_body));
}

void TapeRecorder::TakeOutCredentials(v1::Exchange& exchange) const {
  Headers& headers = *exchange.mutable_request_headers();
  const auto mark = [&](absl::string_view name, absl::string_view value) {
    for (v1::TokenMark& token : MarkTokens(name, secrets_.Redact(value, Secrets::Place::kSent))) {
      *exchange.add_tokens() = std::move(token);
    }
    RemoveHeader(headers, name);
  };
  for (const char* name : {"authorization", "proxy-authorization", "cookie"}) mark(name, HeaderValue(headers, name));
  for (const v1::HttpHeader& extra : extra_headers_) mark(extra.name(), extra.value());
}

void TapeRecorder::WriteStorageFor(const v1::Exchange& exchange) {
  if (writer_ == nullptr || (storage_.cookies().empty() && storage_.origins().empty())) return;
  v1::Record record;
  v1::StorageState& used = *record.mutable_storage();
  MoveIf(*storage_.mutable_cookies(), *used.mutable_cookies(),
         [host = HostOf(exchange.url())](const v1::Cookie& cookie) { return IsSentTo(cookie, host); });
  MoveIf(*storage_.mutable_origins(), *used.mutable_origins(), [&](const v1::OriginStorage& storage) {
    return exchange.resource_type() == "Document" && OriginOf(storage.origin()) == OriginOf(exchange.url());
  });
  if (used.ByteSizeLong() == 0) return;
  for (v1::Cookie& cookie : *used.mutable_cookies()) {
    if (cookie.http_only()) cookie.set_value(kHiddenCookieValue);
  }
  RewriteTexts(used, [&](absl::string_view text) { return secrets_.Redact(text, Secrets::Place::kReceived); });
  failure_.Update(writer_->Append(record));
}

std::string TapeRecorder::StoredUrl(absl::string_view url) const {
  const std::optional<Secrets::Replacement>& typed = secrets_.typed();
  return secrets_.Redact(typed ? WithheldUrl(url, typed->text) : std::string(url), Secrets::Place::kSent);
}

std::string TapeRecorder::StoredMessage(absl::string_view data) const {
  return secrets_.typed() ? kWithheld : secrets_.Redact(data, Secrets::Place::kSent);
}

void TapeRecorder::Write(const Message& message) {
  if (writer_ != nullptr) failure_.Update(WriteExchange(message));
}

void TapeRecorder::Write(v1::StreamEvent event) {
  if (writer_ != nullptr) failure_.Update(WriteEvent(std::move(event)));
}

absl::Status TapeRecorder::WriteExchange(const Message& message) {
  v1::Record record;
  v1::Exchange& exchange = *record.mutable_exchange() = message.exchange;
  const auto clean = [&](absl::string_view text, Secrets::Place place) {
    return WithoutEcho(secrets_.Redact(text, place), message.secret_prefix);
  };
  for (v1::HttpHeader& header : *exchange.mutable_response_headers()) {
    // These two hold what the page will send.
    const bool is_cookie = absl::EqualsIgnoreCase(header.name(), "set-cookie");
    const bool is_sent = is_cookie || absl::EqualsIgnoreCase(header.name(), "location");
    const std::string value = clean(header.value(), is_sent ? Secrets::Place::kSent : Secrets::Place::kReceived);
    header.set_value(is_cookie ? HideIfHttpOnly(value) : value);
    if (header.value() == value) continue;
    for (v1::TokenMark& token : MarkTokens(header.name(), value)) *exchange.add_tokens() = std::move(token);
  }
  if (!message.request_body.empty())
    RETURN_IF_ERROR(writer_->AddBlob(message.request_body, /*compress=*/true).status());
  if (!message.response_body.empty()) {
    const bool as_it_is = secrets_.empty() || IsBinaryType(HeaderValue(exchange.response_headers(), "content-type"));
    const std::string redacted = as_it_is ? "" : clean(message.response_body, Secrets::Place::kReceived);
    ASSIGN_OR_RETURN(*exchange.mutable_response_body_id(),
                     writer_->AddBlob(as_it_is ? message.response_body : redacted, /*compress=*/true));
  }
  return writer_->Append(record);
}

absl::Status TapeRecorder::WriteEvent(v1::StreamEvent event) {
  event.set_step(step_);
  if (event.kind() != v1::STREAM_EVENT_KIND_CONNECT && event.kind() != v1::STREAM_EVENT_KIND_SEND) {
    event.set_data(
        WithoutEcho(secrets_.Redact(event.data(), Secrets::Place::kReceived), secrets_.PrefixIn(event.data())));
  }
  if (event.data().size() > kMaxInlinePayload && event.kind() != v1::STREAM_EVENT_KIND_CONNECT) {
    ASSIGN_OR_RETURN(*event.mutable_data_id(), writer_->AddBlob(event.data(), /*compress=*/true));
    event.clear_data();
  }
  v1::Record record;
  *record.mutable_stream_event() = std::move(event);
  return writer_->Append(record);
}

}  // namespace retake
