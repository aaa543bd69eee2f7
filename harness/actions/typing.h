#pragma once

#include "harness/driver/driver.h"

namespace retake {

// The actions of the keyboard. What one puts into a field for secrets becomes a secret, and its place in the text is
// added to the `stand_ins` of the step's action. Places that are there already must be of entered secrets.

absl::Status Type(Driver& driver, const v1::Type& type, v1::Step& step);
absl::Status Fill(Driver& driver, const v1::Fill& fill, v1::Step& step);
absl::Status Press(Driver& driver, const v1::Press& press, v1::Step& step);

// The character that a chord types. Empty if it types none, or is Enter or Tab.
std::string CharacterOfChord(absl::string_view chord);

}  // namespace retake
