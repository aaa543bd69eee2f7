#pragma once

#include <memory>

#include "harness/cdp/connection.h"
#include "harness/chromium/browser_options.h"
#include "harness/chromium/process.h"
#include "retake/v1/transcript.pb.h"

namespace retake {

class Proxy;

// The event with which a browser's connection says that its proxy has news.
inline constexpr char kProxyNewsEvent[] = "Proxy.news";

// All that must be known before a browser starts.
struct BrowserRequest {
  BrowserOptions options;
  v1::Clock clock = v1::CLOCK_UNSPECIFIED;
  double scale_factor = 1;
  // The browser can open no connection at all.
  bool offline = false;

  bool operator==(const BrowserRequest&) const = default;
};

// A browser that answers, started or attached to. One that was started dies with this object.
class Browser {
 public:
  // Fails with FAILED_PRECONDITION, in a line that names the cause and what mends it, or with CANCELLED.
  // The connection keeps `cancelled`: see Connection::CancelWhen.
  static absl::StatusOr<std::unique_ptr<Browser>> Open(const BrowserRequest& request,
                                                       const CancelCheck& cancelled = NeverCancelled);

  // As Open, for a running browser at the other end of `transport`, which fills `inbox`.
  static absl::StatusOr<std::unique_ptr<Browser>> Connect(std::shared_ptr<cdp::Inbox> inbox,
                                                          std::unique_ptr<cdp::Transport> transport, v1::Clock clock,
                                                          const CancelCheck& cancelled);

  // Whether the browser, and the renderer of the tab that OpenTab made, answer within `limit`. If not, it is killed.
  bool CheckAlive(absl::Duration limit);

  // Makes a browser context with one blank tab, unless that has been done, and returns the context's id.
  // It depends on no setting, so that a spare browser can start the tab's process ahead of need.
  absl::StatusOr<std::string> OpenTab();

  // Undoes OpenTab: drops all listeners, and the context with all that it holds.
  absl::Status CloseTabs();

  // Sizes a tab's window around a page of this size. A headless browser has none, and a maximised one stays as it is.
  absl::Status FitWindow(const std::string& tab_id, const v1::Size& viewport);

  // The tab that OpenTab made.
  const std::string& tab_id() const { return tab_id_; }
  bool has_lasting_profile() const { return !options_.profile.empty(); }
  // Retake started it, and it shows only the pages of the launch that holds it.
  bool is_private() const { return process_ != nullptr && !has_lasting_profile(); }
  // Where its downloads may be kept. Empty unless it is private.
  std::filesystem::path folder() const { return is_private() ? process_->folder() : ""; }
  // Null if the browser makes its own connections to servers.
  const std::shared_ptr<Proxy>& proxy() const { return proxy_; }
  cdp::Connection& connection() { return connection_; }
  const v1::Environment& environment() const { return environment_; }
  const std::string& user_agent() const { return user_agent_; }
  v1::Clock clock() const { return clock_; }

 private:
  Browser(std::unique_ptr<BrowserProcess> process, std::shared_ptr<cdp::Inbox> inbox,
          std::unique_ptr<cdp::Transport> transport)
      : connection_(std::move(inbox), std::move(transport)), process_(std::move(process)) {}

  static absl::StatusOr<std::unique_ptr<Browser>> Attach(const BrowserRequest& request, const CancelCheck& cancelled);
  static absl::StatusOr<std::unique_ptr<Browser>> Start(const std::filesystem::path& executable,
                                                        const BrowserRequest& request, bool virtual_clock,
                                                        const CancelCheck& cancelled);

  // Asks what it is.
  absl::Status Greet(const CancelCheck& cancelled);
  absl::Status Ping();

  BrowserOptions options_;
  Descriptor profile_claim_;
  std::shared_ptr<Proxy> proxy_;
  cdp::Connection connection_;
  std::unique_ptr<BrowserProcess> process_;
  v1::Environment environment_;
  std::string user_agent_;
  std::string tab_context_;
  std::string tab_id_;
  v1::Clock clock_ = v1::CLOCK_REAL;
};

}  // namespace retake
