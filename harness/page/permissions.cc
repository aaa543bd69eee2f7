#include "harness/page/permissions.h"

namespace retake {

std::vector<std::string> PermissionNames() {
  return {"accelerometer",
          "background-sync",
          "camera",
          "clipboard-read",
          "clipboard-write",
          "geolocation",
          "gyroscope",
          "idle-detection",
          "local-fonts",
          "local-network-access",
          "magnetometer",
          "microphone",
          "midi",
          "midi-sysex",
          "notifications",
          "payment-handler",
          "persistent-storage",
          "screen-wake-lock",
          "storage-access",
          "window-management"};
}

void GrantPermissions(PageContext& context, const Tabs& tabs) {
  const v1::Settings& settings = context.settings;
  std::vector<std::string> names(settings.permissions().begin(), settings.permissions().end());
  if (settings.has_geolocation()) names.emplace_back("geolocation");
  for (const std::string& name : names) {
    const JsonObject permission =
        name == "midi-sysex" ? JsonObject{{"name", "midi"}, {"sysex", true}} : JsonObject{{"name", name}};
    context.cdp.Post("", "Browser.setPermission", tabs.InContext({{"permission", permission}, {"setting", "granted"}}));
  }
}

}  // namespace retake
