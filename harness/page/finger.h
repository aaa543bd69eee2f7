#pragma once

#include <cstdint>

#include <absl/time/time.h>

#include "harness/page/mouse.h"

namespace retake {

// Taps a touch screen. The page gets pointer and touch events, and then the mouse events and the click that the
// browser makes of them.
class Finger {
 public:
  Finger(PageContext& context, Tabs& tabs, Clock& clock, Input& input, const Keyboard& keyboard, Mouse& mouse)
      : context_(context), tabs_(tabs), clock_(clock), input_(input), keyboard_(keyboard), mouse_(mouse) {}

  // Taps where the pointer is. `count` is 2 for the second tap of a double tap.
  absl::Status Tap(uint32_t count);

 private:
  PageContext& context_;
  Tabs& tabs_;
  Clock& clock_;
  Input& input_;
  const Keyboard& keyboard_;
  Mouse& mouse_;
  // The time that the last tap was said to have.
  absl::Time tapped_at_ = absl::UnixEpoch();
};

}  // namespace retake
