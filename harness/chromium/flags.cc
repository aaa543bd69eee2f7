#include "harness/chromium/flags.h"

#include <unistd.h>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

namespace retake {
namespace {

constexpr const char* kDisabledFeatures[] = {
    // All of a tab's frames and documents share one process, and so one clock.
    "IsolateOrigins", "site-per-process", "BackForwardCache", "RenderDocument", "ProactivelySwapBrowsingInstance",
    // These hold tasks or pixels back until a frame, which only Retake sends.
    "DeferRendererTasksAfterInput", "PaintHolding",
    // These finish on other threads, at no fixed point among the page's tasks.
    "ScriptStreaming", "BackgroundResourceFetch", "ThreadedBodyLoader", "ThreadedPreloadScanner",
    // These make requests of their own, or change the page's.
    "HttpsUpgrades", "MediaRouter", "OptimizationHints", "Prerender2", "Translate", "AutofillServerCommunication"};

}  // namespace

std::vector<std::string> BrowserFlags(const BrowserRequest& request, bool virtual_clock, bool has_proxy) {
  std::vector<std::string> flags = {
      "--remote-debugging-pipe", "--no-first-run", "--disable-dev-shm-usage", "--password-store=basic",
      "--allow-pre-commit-input", "--disable-smooth-scrolling",
      // Behind the proxy, the browser knows no server's address, so the proxy guards the local network.
      absl::StrCat("--disable-features=", absl::StrJoin(kDisabledFeatures, ","),
                   has_proxy ? ",LocalNetworkAccessChecks" : ""),
      // A desktop with a mouse, whatever this machine has.
      "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
      // No traffic but the page's.
      "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync",
      "--disable-extensions", "--disable-default-apps", "--disable-breakpad",
      // Tabs behind the current one go on running, and may open others.
      "--disable-background-timer-throttling", "--disable-renderer-backgrounding", "--disable-popup-blocking",
      "--disable-backgrounding-occluded-windows", "--disable-ipc-flooding-protection", "--disable-hang-monitor"};
  if (request.options.window) {
    // No bar or bubble takes room from the page.
    flags.insert(flags.end(), {"--test-type", "--no-default-browser-check", "--hide-crash-restore-bubble"});
  } else {
    // The same pixels on every machine.
    flags.insert(flags.end(), {"--headless", "--mute-audio", "--disable-gpu", "--enable-unsafe-swiftshader",
                               "--disable-partial-raster", "--disable-skia-runtime-opts", "--force-color-profile=srgb",
                               "--font-render-hinting=none", "--disable-lcd-text", "--hide-scrollbars",
                               absl::StrCat("--force-device-scale-factor=", request.scale_factor)});
  }
  if (request.options.profile.empty()) {
    flags.insert(flags.end(), {"--no-startup-window", "--disable-site-isolation-trials"});
  } else {
    // A profile may be logged in, so its sites stay isolated. A browser that starts with a tab exits with its last.
    flags.emplace_back("about:blank");
  }
  if (virtual_clock) flags.emplace_back("--deterministic-mode");
  if (request.offline) {
    flags.insert(flags.end(), {"--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server",
                               "--force-webrtc-ip-handling-policy=disable_non_proxied_udp"});
  }
  if (request.options.no_sandbox || geteuid() == 0) flags.emplace_back("--no-sandbox");
  for (std::string flag : request.options.flags) {
    // The browser takes no password here, and the flags are recorded. SiteAccess answers the proxy.
    if (const size_t host = flag.rfind('@'); flag.starts_with("--proxy-server=") && host != std::string::npos) {
      const size_t scheme = flag.find("://");
      const size_t start = scheme < host ? scheme + 3 : flag.find('=') + 1;
      flag.erase(start, host + 1 - start);
    }
    flags.push_back(std::move(flag));
  }
  return flags;
}

}  // namespace retake
