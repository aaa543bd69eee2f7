#include "harness/chromium/browser.h"

#include <sys/utsname.h>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "base/text.h"
#include "harness/chromium/find.h"
#include "harness/chromium/flags.h"
#include "harness/chromium/fonts.h"
#include "harness/chromium/visible.h"
#include "harness/proxy/proxy.h"
#include "harness/proxy/routes.h"

namespace retake {
namespace {

constexpr absl::Duration kStartLimit = absl::Seconds(30);
constexpr absl::Duration kCloseLimit = absl::Seconds(2);

std::string Platform() {
  utsname system{};
  uname(&system);
  return absl::StrCat(absl::AsciiStrToLower(system.sysname), "-", system.machine);
}

// Why a browser did not start, from what it printed, and what to do about it.
absl::Status StartFailure(const std::filesystem::path& executable, const absl::Status& status,
                          const std::string& output) {
  const std::vector<absl::string_view> lines = absl::StrSplit(output, '\n', absl::SkipWhitespace());
  std::string cause = absl::IsDeadlineExceeded(status) ? "it did not answer" : "it exited";
  if (!lines.empty()) cause = Shorten(lines.back(), 200);
  std::string remedy = "`retake doctor` lists the browsers that --browser can name";
  for (const absl::string_view line : lines) {
    if (absl::StrContains(line, "error while loading shared libraries")) {
      cause = Shorten(line.substr(line.find("error while")), 200);
      remedy = "install its libraries with `sudo npx playwright install-deps chromium`";
    } else if (absl::StrContains(line, "FATAL") && absl::StrContains(absl::AsciiStrToLower(line), "sandbox")) {
      cause = "this machine gives it no usable sandbox";
      remedy = "run `sudo apt-get install chromium-sandbox`, or pass --no-sandbox for pages that you trust";
      break;
    }
  }
  return absl::FailedPreconditionError(
      absl::StrCat(executable.string(), " did not start: ", Printable(cause), "; ", remedy));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Browser>> Browser::Open(const BrowserRequest& request, const CancelCheck& cancelled) {
  if (!request.options.cdp_url.empty()) return Attach(request, cancelled);
  ASSIGN_OR_RETURN(const InstalledBrowser installed, ChooseBrowser(request.options.executable));
  if (request.clock == v1::CLOCK_REAL) return Start(installed.path, request, /*virtual_clock=*/false, cancelled);

  // The clock is chosen by flags, and only a running browser can say what it is. Its name is nearly always right.
  const bool guess = absl::StrContains(installed.path.filename().string(), "headless");
  ASSIGN_OR_RETURN(std::unique_ptr<Browser> browser, Start(installed.path, request, guess, cancelled));
  const bool is_shell = absl::StartsWith(browser->environment_.browser(), "HeadlessChrome/");
  if (!is_shell && request.clock == v1::CLOCK_VIRTUAL) {
    return absl::FailedPreconditionError(absl::StrCat("the virtual clock needs Chromium's headless shell, and ",
                                                      installed.path.string(), " is not one; ", kInstallAdvice));
  }
  if (is_shell == guess) return browser;
  return Start(installed.path, request, is_shell, cancelled);
}

absl::StatusOr<std::unique_ptr<Browser>> Browser::Connect(std::shared_ptr<cdp::Inbox> inbox,
                                                          std::unique_ptr<cdp::Transport> transport, v1::Clock clock,
                                                          const CancelCheck& cancelled) {
  std::unique_ptr<Browser> browser(new Browser(nullptr, std::move(inbox), std::move(transport)));
  browser->clock_ = clock;
  RETURN_IF_ERROR(browser->Greet(cancelled));
  return browser;
}

absl::StatusOr<std::unique_ptr<Browser>> Browser::Attach(const BrowserRequest& request, const CancelCheck& cancelled) {
  if (request.clock == v1::CLOCK_VIRTUAL) {
    return absl::FailedPreconditionError("an attached browser has only the real clock; leave out --cdp to start one");
  }
  auto inbox = std::make_shared<cdp::Inbox>();
  ASSIGN_OR_RETURN(auto transport, cdp::OpenWebSocket(request.options.cdp_url, *inbox, cancelled));
  auto browser = Connect(std::move(inbox), std::move(transport), v1::CLOCK_REAL, cancelled);
  if (browser.ok() || absl::IsCancelled(browser.status())) return browser;
  return absl::FailedPreconditionError(
      absl::StrCat("cannot attach to ", request.options.cdp_url, ": ", browser.status().message()));
}

absl::StatusOr<std::unique_ptr<Browser>> Browser::Start(const std::filesystem::path& executable,
                                                        const BrowserRequest& request, bool virtual_clock,
                                                        const CancelCheck& cancelled) {
  auto inbox = std::make_shared<cdp::Inbox>();
  std::shared_ptr<Proxy> proxy;
  // A person's logins must look to servers as Chromium's own.
  if (request.options.profile.empty() && (request.offline || !Routes::NeedChromium(request.options.flags))) {
    const auto ring = [inbox] { inbox->Push(SerializeJson(JsonObject{{"method", kProxyNewsEvent}})); };
    ASSIGN_OR_RETURN(proxy, Proxy::Start(request.options.flags, ring));
  }
  const std::vector<std::string> flags = BrowserFlags(request, virtual_clock, /*has_proxy=*/proxy != nullptr);
  // These are no part of the environment that is recorded.
  std::vector<std::string> all_flags = flags;
  if (proxy)
    all_flags.insert(all_flags.end(), {Proxy::TrustFlag(), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"});
  ASSIGN_OR_RETURN(Descriptor claim,
                   request.options.profile.empty() ? Descriptor() : ClaimProfile(request.options.profile));
  auto process = BrowserProcess::Start(executable, all_flags, request.options);
  if (!process.ok()) return StartFailure(executable, process.status(), std::string(process.status().message()));
  auto transport = cdp::OpenPipe((*process)->TakePipe(), *inbox);
  std::unique_ptr<Browser> browser(new Browser(*std::move(process), std::move(inbox), std::move(transport)));
  browser->options_ = request.options;
  browser->proxy_ = std::move(proxy);
  // A person may close a window at any time, so once that is open, Chrome's own lock stands for it.
  if (!request.options.window) browser->profile_claim_ = std::move(claim);

  ASSIGN_OR_RETURN(*browser->environment_.mutable_fonts(), ListFonts(request.options.fonts_folder));
  browser->environment_.mutable_flags()->Assign(flags.begin(), flags.end());
  browser->environment_.set_platform(Platform());
  if (virtual_clock) browser->clock_ = v1::CLOCK_VIRTUAL;
  if (absl::Status status = browser->Greet(cancelled); !status.ok()) {
    browser->process_->Kill();
    if (absl::IsCancelled(status)) return status;
    return StartFailure(executable, status, browser->process_->Output());
  }
  return browser;
}

absl::Status Browser::Greet(const CancelCheck& cancelled) {
  connection_.CancelWhen(cancelled);
  connection_.Limit(kStartLimit, kStartLimit);
  ASSIGN_OR_RETURN(const Json version, connection_.Call("", "Browser.getVersion"));
  environment_.set_browser(version["product"].text());
  user_agent_ = version["userAgent"].text();
  return absl::OkStatus();
}

bool Browser::CheckAlive(absl::Duration limit) {
  connection_.Limit(limit, limit);
  const bool alive = Ping().ok();
  connection_.Limit(kStartLimit, kStartLimit);
  if (!alive && process_) process_->Kill();
  return alive;
}

absl::Status Browser::Ping() {
  if (tab_context_.empty()) return connection_.Call("", "Browser.getVersion").status();
  ASSIGN_OR_RETURN(const Json attached,
                   connection_.Call("", "Target.attachToTarget", {{"targetId", tab_id_}, {"flatten", true}}));
  const cdp::SessionId session = attached["sessionId"].text();
  RETURN_IF_ERROR(connection_.Call(session, "Runtime.evaluate", {{"expression", "0"}}).status());
  return connection_.Call("", "Target.detachFromTarget", {{"sessionId", session}}).status();
}

absl::StatusOr<std::string> Browser::OpenTab() {
  if (!tab_context_.empty()) return tab_context_;
  JsonObject context{{"disposeOnDetach", true}};
  if (proxy_) context.insert({{"proxyServer", proxy_->url()}, {"proxyBypassList", "<-loopback>"}});
  ASSIGN_OR_RETURN(const Json made, connection_.Call("", "Target.createBrowserContext", std::move(context)));
  JsonObject tab{{"url", "about:blank"},
                 {"browserContextId", made["browserContextId"].text()},
                 {"width", kDefaultViewportWidth},
                 {"height", kDefaultViewportHeight}};
  tab[clock_ == v1::CLOCK_VIRTUAL ? "enableBeginFrameControl" : "newWindow"] = true;
  ASSIGN_OR_RETURN(const Json target, connection_.Call("", "Target.createTarget", std::move(tab)));
  tab_id_ = target["targetId"].text();
  return tab_context_ = made["browserContextId"].text();
}

absl::Status Browser::CloseTabs() {
  connection_.Forget();
  connection_.Limit(kCloseLimit, kCloseLimit);
  // Requests stay intercepted, so that none that was paused is let go.
  const JsonObject context{{"browserContextId", std::exchange(tab_context_, "")}};
  RETURN_IF_ERROR(connection_.Call("", "Target.disposeBrowserContext", context).status());
  const JsonObject detached{{"autoAttach", false}, {"waitForDebuggerOnStart", false}, {"flatten", true}};
  return connection_.Call("", "Target.setAutoAttach", detached).status();
}

absl::Status Browser::FitWindow(const std::string& tab_id, const v1::Size& viewport) {
  if (!options_.window) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Json found, connection_.Call("", "Browser.getWindowForTarget", {{"targetId", tab_id}}));
  JsonObject size{
      {"windowId", found["windowId"].integer()}, {"width", viewport.width()}, {"height", viewport.height()}};
  return cdp::UnlessGone(connection_.Call("", "Browser.setContentsSize", std::move(size)).status());
}

}  // namespace retake
