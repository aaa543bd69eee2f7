#include "harness/page/emulation.h"

#include <absl/strings/str_cat.h>

#include "harness/page/js/settings/styles.js.h"
#include "harness/page/permissions.h"

namespace retake {

Emulation::Emulation(PageContext& context, Tabs& tabs, std::string user_agent)
    : context_(context), tabs_(tabs), user_agent_(std::move(user_agent)) {
  // An override blanks the client hints, so the browser's own user agent is asked for with an empty one.
  const std::string& wanted = context_.settings.user_agent();
  user_agent_ = wanted == user_agent_ ? "" : wanted;
  tabs.OnAttach([this](const Target& target) { Prepare(target); });
  // A popup's window takes its own size as its first document commits. The page still sees the emulated one.
  context_.cdp.On("Page.frameNavigated", [this](const cdp::SessionId& session, const Json& event) {
    const std::shared_ptr<Tab> tab = tabs_.TabOf(session);
    if (!tab || tab->number == 1 || tab->commits != 1 || event["frame"]["id"].view() != tab->id) return;
    const v1::Size& size = context_.settings.viewport();
    context_.cdp.Post(session, "Emulation.setVisibleSize", {{"width", size.width()}, {"height", size.height()}});
  });
}

absl::Status Emulation::Resize() {
  for (const std::shared_ptr<Tab>& tab : std::vector(tabs_.all())) {
    RETURN_IF_ERROR(cdp::UnlessGone(context_.cdp.Await(SetViewport(*tab)).status()));
  }
  return absl::OkStatus();
}

void Emulation::Prepare(const Target& target) {
  cdp::Connection& cdp = context_.cdp;
  const v1::Settings& settings = context_.settings;
  cdp.Post(target.session, "Network.setUserAgentOverride",
           {{"userAgent", user_agent_}, {"acceptLanguage", settings.locale()}});
  if (target.is_worker()) return;

  // A later tab may share a process that has these already, and then refuses them.
  const bool first = target.kind == Target::kTab && target.tab->number == 1;
  const auto check = [&](const std::string& what) {
    return [this, first, what](const absl::StatusOr<Json>& result) {
      if (first && !result.ok()) refusal_.Update(absl::InvalidArgumentError(absl::StrCat("unknown ", what)));
    };
  };
  cdp.Post(target.session, "Emulation.setLocaleOverride", {{"locale", settings.locale()}},
           check(absl::StrCat("locale \"", settings.locale(), "\"; use a tag such as en-US")));
  cdp.Post(target.session, "Emulation.setTimezoneOverride", {{"timezoneId", settings.time_zone()}},
           check(absl::StrCat("time zone \"", settings.time_zone(), "\"; use a name such as Europe/Berlin")));
  EmulateMedia(target);
  AddStyles(target);
  if (settings.ignore_certificate_errors()) {
    cdp.Post(target.session, "Security.setIgnoreCertificateErrors", {{"ignore", true}});
  }
  if (target.kind != Target::kTab) return;
  cdp.Post(target.session, "Emulation.setFocusEmulationEnabled", {{"enabled", true}});
  if (first) GrantPermissions(context_, tabs_);
  EmulateDevice(*target.tab);
}

void Emulation::EmulateMedia(const Target& target) {
  const v1::Settings& settings = context_.settings;
  const char* scheme = settings.color_scheme() == v1::COLOR_SCHEME_DARK ? "dark" : "light";
  const char* motion = settings.reduced_motion() ? "reduce" : "no-preference";
  context_.cdp.Post(target.session, "Emulation.setEmulatedMedia",
                    {{"media", settings.media() == v1::MEDIA_PRINT ? "print" : ""},
                     {"features", JsonArray{JsonObject{{"name", "prefers-color-scheme"}, {"value", scheme}},
                                            JsonObject{{"name", "prefers-reduced-motion"}, {"value", motion}}}}});
}

void Emulation::EmulateDevice(const Tab& tab) {
  const v1::Settings& settings = context_.settings;
  SetViewport(tab);
  if (settings.touch()) {
    context_.cdp.Post(tab.session, "Emulation.setTouchEmulationEnabled", {{"enabled", true}, {"maxTouchPoints", 5}});
  }
  if (!settings.has_geolocation()) return;
  const v1::Geolocation& place = settings.geolocation();
  context_.cdp.Post(tab.session, "Emulation.setGeolocationOverride",
                    {{"latitude", place.latitude()}, {"longitude", place.longitude()}, {"accuracy", place.accuracy()}});
}

void Emulation::AddStyles(const Target& target) {
  const JsonArray styles(context_.settings.styles().begin(), context_.settings.styles().end());
  if (styles.empty()) return;
  const std::string source =
      absl::StrCat("(() => {", embedded::kStylesJs, "adoptStyles(", SerializeJson(styles), ") })()");
  context_.cdp.Post(target.session, "Page.addScriptToEvaluateOnNewDocument",
                    {{"source", source}, {"worldName", kIsolatedWorld}});
}

cdp::Connection::Pending Emulation::SetViewport(const Tab& tab) {
  const v1::Size& size = context_.settings.viewport();
  return context_.cdp.Send(tab.session, "Emulation.setDeviceMetricsOverride",
                           {{"width", size.width()},
                            {"height", size.height()},
                            {"screenWidth", size.width()},
                            {"screenHeight", size.height()},
                            {"deviceScaleFactor", context_.settings.scale_factor()},
                            {"mobile", false}});
}

}  // namespace retake
