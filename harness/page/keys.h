#pragma once

// The keys of a US keyboard, and the names that people and models give them.

#include <string>
#include <vector>

#include "base/status.h"
#include "base/text.h"

namespace retake {

// CDP's bits for the modifier keys.
enum Modifier { kAlt = 1, kControl = 2, kMeta = 4, kShift = 8 };

// As KeyboardEvent.location.
enum KeyLocation { kStandardKey, kLeftKey, kRightKey, kKeypadKey };

struct Key {
  // As in a KeyboardEvent.
  std::string key;
  std::string code;
  int key_code = 0;
  // What it types, if anything.
  std::string text;
  // Its bit, if it is a modifier.
  int modifier = 0;
  // Shift is down while it is typed.
  bool shifted = false;
  KeyLocation location = kStandardKey;
};

// The key that types a character. One that the keyboard lacks has no code.
Key KeyFor(const Character& character);

// The same key with Shift down.
Key Shifted(const Key& key);

// Parses names joined by "+", in the order in which they go down. The error names the one that is unknown.
absl::StatusOr<std::vector<Key>> ParseChord(absl::string_view chord);

// The character that a chord types. Empty if it types none, or is Enter or Tab.
std::string CharacterOfChord(absl::string_view chord);

}  // namespace retake
