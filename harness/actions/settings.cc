#include "harness/actions/settings.h"

#include <absl/time/clock.h>
#include <openssl/rand.h>

#include "base/protobuf.h"
#include "harness/actions/validate.h"
#include "harness/network/tape_recorder.h"

namespace retake {

v1::Settings WithDefaults(v1::Settings settings) {
  if (settings.viewport().width() == 0) settings.mutable_viewport()->set_width(kDefaultViewportWidth);
  if (settings.viewport().height() == 0) settings.mutable_viewport()->set_height(kDefaultViewportHeight);
  if (settings.scale_factor() == 0) settings.set_scale_factor(1);
  if (settings.color_scheme() == v1::COLOR_SCHEME_UNSPECIFIED) settings.set_color_scheme(v1::COLOR_SCHEME_LIGHT);
  if (settings.locale().empty()) settings.set_locale("en-US");
  if (settings.time_zone().empty()) settings.set_time_zone("UTC");
  if (!settings.has_start_time()) {
    *settings.mutable_start_time() = ToTimestamp(absl::FromUnixMillis(absl::ToUnixMillis(absl::Now())));
  }
  if (settings.seed().empty()) {
    unsigned char seed[kSeedSize];
    if (RAND_bytes(seed, kSeedSize) != 1) std::abort();  // A guessable seed would weaken every key that a page makes.
    settings.set_seed(seed, kSeedSize);
  }
  if (settings.step_timeout_ms() == 0) settings.set_step_timeout_ms(30'000);
  if (settings.unresponsive_timeout_ms() == 0) settings.set_unresponsive_timeout_ms(15'000);

  v1::Settling rule;
  rule.set_quiet_ms(500);
  rule.set_limit_ms(3000);
  rule.set_response_wait_ms(5000);
  rule.set_document_wait_ms(30'000);
  rule.MergeFrom(settings.settling());
  rule.set_version(kSettlingVersion);
  *settings.mutable_settling() = std::move(rule);
  return settings;
}

v1::Settings WithoutCredentials(v1::Settings settings, const Secrets& secrets) {
  for (v1::HttpHeader& header : *settings.mutable_extra_headers()) header.clear_value();
  if (settings.dialogs().has_prompt_text()) {
    settings.mutable_dialogs()->set_prompt_text(secrets.Redact(settings.dialogs().prompt_text()));
  }
  if (!settings.has_storage_state()) return settings;
  for (v1::Cookie& cookie : *settings.mutable_storage_state()->mutable_cookies()) {
    cookie.set_value(cookie.http_only() ? kHiddenCookieValue : secrets.Redact(cookie.value()));
  }
  for (v1::OriginStorage& origin : *settings.mutable_storage_state()->mutable_origins()) {
    for (v1::StorageItem& item : *origin.mutable_local_storage()) item.set_value(secrets.Redact(item.value()));
  }
  return settings;
}

}  // namespace retake
