#pragma once

#include <optional>

#include "harness/page/dom.h"
#include "harness/page/keyboard.h"

namespace retake {

// Sends the mouse's events to the current tab. The page finishes with each before it gets the next.
class Mouse {
 public:
  Mouse(PageContext& context, Tabs& tabs, Clock& clock, Dom& dom, const Keyboard& keyboard);

  // A window that appears or changes its size may be sent a mouse move to 0,0, sooner or later. So on the virtual
  // clock, a tab takes input only while an action gives it some.
  void AdmitInput(const Tab& tab, bool admit);

  absl::Status Move(const v1::Point& to);

  // `count` is 2 for the second click of a double click.
  absl::Status Down(v1::Button button, uint32_t count = 1);
  absl::Status Up(v1::Button button, uint32_t count = 1);

  absl::Status Wheel(double delta_x, double delta_y);

  // Absent until it first moves.
  const std::optional<v1::Point>& position() const { return position_; }

 private:
  cdp::Object Event(const char* type) const;
  absl::Status Send(const char* method, cdp::Object event);
  // Lets the page finish with the last event before it gets the next.
  absl::Status CatchUp();
  absl::Status SendDrag(const char* type);
  // Sends what makes the browser hand the page the moves that it would keep until the next frame.
  cdp::Connection::Pending ReleaseMoves();

  PageContext& context_;
  Tabs& tabs_;
  Clock& clock_;
  Dom& dom_;
  const Keyboard& keyboard_;
  std::optional<v1::Point> position_;
  // As MouseEvent.buttons.
  int buttons_ = 0;
  // What an HTML drag carries, while one is going on. The browser leaves such a drag to the system, so Retake plays it.
  std::optional<cdp::Json> dragged_;
};

}  // namespace retake
