#pragma once

#include <set>
#include <string>
#include <vector>

#include "harness/page/context.h"

namespace retake {

// A tab in which a script can run as any origin, unknown to the page, to servers and to the launch's trackers. Its
// documents are blank, and are made without a request.
//
// A connection tells its listeners of every target and every request, so the tab reads the inbox itself while it lives.
// No listener runs meanwhile. The messages that are not the tab's go back to the inbox at its end, where a new one can
// slip in among them: use the tab only before the launch's tabs are followed, or after their last step.
class HiddenTab {
 public:
  explicit HiddenTab(PageContext& context) : context_(context) {}
  HiddenTab(const HiddenTab&) = delete;
  HiddenTab& operator=(const HiddenTab&) = delete;
  ~HiddenTab();

  // `where` holds the id of the browser context, unless that is the default one.
  absl::Status Open(JsonObject where);

  // The awaited value of `expression` in a new document of `origin`. ABORTED if the browser refuses, or it throws.
  absl::StatusOr<Json> Evaluate(const std::string& origin, const std::string& expression);

  // Returns once the tab is gone.
  absl::Status Close();

 private:
  // Waits for the next message, and answers it if it is a request of the tab's. Failures are final for the connection.
  absl::StatusOr<Json> Receive();
  void Post(const std::string& method, JsonObject params = {});
  // Waits until all that was posted has been answered, and returns the last result.
  absl::StatusOr<Json> Drain();
  bool IsOwn(const Json& message);

  PageContext& context_;
  std::string target_;
  cdp::SessionId session_;
  // With the one that auto-attaching makes.
  std::set<cdp::SessionId> sessions_;
  int unanswered_ = 0;
  std::vector<std::pair<Json, std::string>> received_;
};

}  // namespace retake
