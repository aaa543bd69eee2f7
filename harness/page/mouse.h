#pragma once

#include <optional>

#include "harness/page/dom.h"
#include "harness/page/keyboard.h"

namespace retake {

// Turns moves, presses and turns of the wheel into events.
class Mouse {
 public:
  Mouse(PageContext& context, Tabs& tabs, Clock& clock, Dom& dom, Input& input, const Keyboard& keyboard);

  absl::Status Move(const v1::Point& to);
  // As Move, but the page is not told, as it is not of a finger above the screen.
  void Place(const v1::Point& to) { position_ = to; }

  // `count` is 2 for the second click of a double click.
  absl::Status Down(v1::Button button, uint32_t count = 1);
  absl::Status Up(v1::Button button, uint32_t count = 1);

  absl::Status Wheel(double delta_x, double delta_y);

  // Sends what makes the browser hand the page the moves that it would keep until the next frame.
  cdp::Connection::Pending ReleaseMoves();

  // Absent until it first moves.
  const std::optional<v1::Point>& position() const { return position_; }

 private:
  JsonObject Event(const char* type) const;
  absl::Status SendDrag(const char* type);

  PageContext& context_;
  Tabs& tabs_;
  Clock& clock_;
  Dom& dom_;
  Input& input_;
  const Keyboard& keyboard_;
  std::optional<v1::Point> position_;
  // As MouseEvent.buttons.
  int buttons_ = 0;
  // What an HTML drag carries, while one is going on. The browser leaves such a drag to the system, so Retake plays it.
  std::optional<Json> dragged_;
};

}  // namespace retake
