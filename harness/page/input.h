#pragma once

#include <memory>

#include "harness/page/clock.h"

namespace retake {

// Sends the events of an action to the current tab. The page finishes with each before it gets the next.
//
// A window that appears or changes its size may be sent a mouse move to 0,0, sooner or later. So on the virtual clock,
// a tab takes input only from an action's first event to its end.
class Input {
 public:
  Input(PageContext& context, Tabs& tabs, Clock& clock);

  absl::Status Send(const char* method, JsonObject event);

  // For an event that the browser does not answer until it has been given something else.
  absl::StatusOr<cdp::Connection::Pending> Start(const char* method, JsonObject event);

  // Lets the page finish with the last event.
  absl::Status CatchUp();
  // Brings the page to the state in which it will get the next event, for a caller that wants to look at it first.
  absl::Status Prepare();

  void EndAction();

 private:
  void Admit(const Tab& tab, bool admit);

  PageContext& context_;
  Tabs& tabs_;
  Clock& clock_;
  // The tab that got the running action's first event.
  std::shared_ptr<Tab> admitted_;
  // Prepare has been called since the last event.
  bool ready_ = false;
};

}  // namespace retake
