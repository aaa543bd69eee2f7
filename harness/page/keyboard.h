#pragma once

#include <vector>

#include "harness/page/input.h"
#include "harness/page/keys.h"

namespace retake {

// Turns text and chords into key events.
class Keyboard {
 public:
  explicit Keyboard(Input& input) : input_(input) {}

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

  Input& input_;
  int modifiers_ = 0;
};

}  // namespace retake
