#pragma once

#include <vector>

#include "harness/page/clock.h"
#include "harness/page/keys.h"

namespace retake {

// Sends keys to the current tab. The page finishes with each before it gets the next.
class Keyboard {
 public:
  Keyboard(PageContext& context, Tabs& tabs, Clock& clock) : context_(context), tabs_(tabs), clock_(clock) {}

  absl::Status Type(absl::string_view text);

  // Puts text in at the caret in one go, as pasting does.
  absl::Status Insert(const std::string& text);

  // Presses keys in order, and releases them in reverse.
  absl::Status Down(const std::vector<Key>& keys);
  absl::Status Up(const std::vector<Key>& keys);

  // The bits of the modifiers that are down.
  int modifiers() const { return modifiers_; }

 private:
  absl::Status Send(const Key& key, bool down);

  PageContext& context_;
  Tabs& tabs_;
  Clock& clock_;
  int modifiers_ = 0;
};

}  // namespace retake
