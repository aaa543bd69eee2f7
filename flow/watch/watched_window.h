#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "flow/watch/flow_builder.h"
#include "harness/chromium/browser.h"

namespace retake {

// A visible browser in which a person is in charge. Retake holds nothing back and answers nothing: it only writes
// down what they do.
class WatchedWindow {
 public:
  // `options` come from VisibleBrowser.
  static absl::StatusOr<std::unique_ptr<WatchedWindow>> Open(const BrowserOptions& options, const std::string& url,
                                                             const v1::Size& viewport);

  // Watches for a while. False once the browser or its last tab has closed.
  bool Watch(absl::Duration duration);

  const FlowBuilder& builder() const { return builder_; }

 private:
  struct WatchedTab {
    // Also the id of its top frame.
    std::string id;
    std::string url;
    // The next navigation is one that a replay will make by itself.
    bool expects_navigation = false;
    bool traversing = false;
    int64_t history_index = 0;
  };

  WatchedWindow(std::unique_ptr<Browser> browser, FlowBuilder builder);

  absl::Status Load(const std::string& url, const v1::Size& viewport);
  void Attach(const cdp::SessionId& parent, const Json& event);
  void Hear(const cdp::SessionId& session, const Json& event);
  // Makes a tab the one in which a replay acts. False if the flow cannot switch to it, and goes on in its present tab.
  bool SwitchTo(const cdp::SessionId& session);
  void StartNavigation(WatchedTab& tab, const Json& event);
  void Commit(const cdp::SessionId& session);

  // Null unless the event is about the top frame of a tab.
  WatchedTab* TopFrame(const cdp::SessionId& session, const Json& frame_id);

  std::unique_ptr<Browser> browser_;
  cdp::Connection& cdp_;
  FlowBuilder builder_;
  std::map<cdp::SessionId, WatchedTab> tabs_;
  // The tab of each frame that is in another process.
  std::map<cdp::SessionId, cdp::SessionId> frame_tabs_;
  // The tabs that a replay would have open. It acts in the last.
  std::vector<cdp::SessionId> replayed_tabs_;
  // The same tabs by their numbers in a replay. It is emptied once those cannot be known: the person has used a tab
  // that a replay lacks, or a tab has closed, which may or may not have been the page's doing.
  std::vector<cdp::SessionId> numbered_tabs_;
};

}  // namespace retake
