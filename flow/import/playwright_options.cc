#include "flow/import/playwright_options.h"

#include <algorithm>
#include <string>

#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "harness/actions/validate.h"
#include "harness/actions/vocabulary.h"
#include "recorder/token_search.h"

namespace retake::import {
namespace {

// Whether it leaves the page as Retake has it anyway.
bool IsIdleOption(absl::string_view name, const Json& value) {
  const auto own = {"viewport",
                    "noDefaultViewport",
                    "screen",
                    "baseURL",
                    "acceptDownloads",
                    "recordVideo",
                    "recordHar",
                    "selectorEngines",
                    "testIdAttributeName",
                    "strictSelectors",
                    "agent"};
  const auto usual = {"null",      "false",      "[]",         "{}",          R"("no-override")", R"("no-preference")",
                      R"("none")", R"("allow")", R"("light")", R"("screen")", R"("en-US")"};
  if (name == "javaScriptEnabled") return value.boolean();
  if (name == "storageState")
    return value["cookies"].items().empty() && value["origins"].items().empty() && !value.is_string();
  return std::ranges::count(own, name) > 0 || std::ranges::count(usual, SerializeJson(value.value())) > 0 ||
         (name == "deviceScaleFactor" && value.number() == 1);
}

// False if no setting means the same.
bool SetOption(absl::string_view name, const Json& value, v1::Settings& settings) {
  if (name == "deviceScaleFactor") {
    settings.set_scale_factor(value.number());
  } else if (name == "colorScheme") {
    settings.set_color_scheme(v1::COLOR_SCHEME_DARK);
  } else if (name == "locale") {
    settings.set_locale(value.text());
  } else if (name == "timezoneId") {
    settings.set_time_zone(value.text());
  } else if (name == "userAgent") {
    settings.set_user_agent(value.text());
  } else if (name == "ignoreHTTPSErrors") {
    settings.set_ignore_certificate_errors(true);
  } else if (name == "hasTouch") {
    settings.set_touch(true);
  } else if (name == "reducedMotion") {
    settings.set_reduced_motion(true);
  } else if (name == "media") {
    settings.set_media(v1::MEDIA_PRINT);
  } else if (name == "offline") {
    settings.set_offline(true);
  } else if (name == "geolocation") {
    settings.mutable_geolocation()->set_latitude(value["latitude"].number());
    settings.mutable_geolocation()->set_longitude(value["longitude"].number());
    settings.mutable_geolocation()->set_accuracy(value["accuracy"].number());
  } else if (name == "permissions") {
    for (const Json& permission : value.items()) settings.add_permissions(permission.text());
  } else if (name == "source") {
    settings.add_scripts(value.text());
  } else {
    return false;
  }
  return true;
}

void AddExtraHeaders(const Json& headers, absl::string_view place, RunBuilder& run) {
  for (const Json& header : headers.items()) {
    const std::string name = header["name"].text();
    if (IsCredentialHeader(name)) {
      run.Omit(place, absl::StrCat("the header ", Shorten(name, 60),
                                   ": a flow is shared, and it holds a credential. Add it under `headers`"));
      continue;
    }
    auto& kept = *run.draft().settings.mutable_extra_headers();
    const auto same = std::ranges::find(kept, name, &v1::HttpHeader::name);
    v1::HttpHeader& added = same == kept.end() ? *kept.Add() : *same;
    added.set_name(name);
    added.set_value(header["value"].text());
  }
}

}  // namespace

void ApplyPlaywrightOption(absl::string_view name, const Json& value, absl::string_view place, RunBuilder& run) {
  v1::Settings& settings = run.draft().settings;
  if (name == "colorScheme" && value.view() == "light") settings.clear_color_scheme();
  if (name == "reducedMotion" && value.view() == "no-preference") settings.clear_reduced_motion();
  if (IsIdleOption(name, value)) return;
  if (name == "extraHTTPHeaders" || name == "headers") return AddExtraHeaders(value, place, run);
  if (name == "httpCredentials") {
    settings.mutable_credentials()->set_user(value["username"].text());
    run.draft().password_variable = "SITE_PASSWORD";
    return;
  }
  v1::Action launch = make::Launch("about:blank");
  v1::Settings& changed = *launch.mutable_launch()->mutable_settings() = settings;
  const absl::Status status = SetOption(name, value, changed)
                                  ? ValidateAction(launch, run.viewport())
                                  : absl::InvalidArgumentError("the flow has no such setting");
  if (status.ok()) {
    settings = changed;
  } else {
    run.Omit(place, absl::StrCat("the option ", Shorten(name, 60), ": ", status.message()));
  }
}

}  // namespace retake::import
