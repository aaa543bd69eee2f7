#include "harness/actions/settings.h"

#include <absl/time/clock.h>
#include <openssl/rand.h>

#include "base/protobuf.h"
#include "harness/actions/devices.h"
#include "harness/actions/validate.h"

namespace retake {

v1::Settings WithDefaults(v1::Settings settings) {
  settings = WithDevice(std::move(settings));
  *settings.mutable_viewport() = ViewportOf(settings);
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

}  // namespace retake
