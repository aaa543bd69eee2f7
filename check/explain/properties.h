#pragma once

// What CSS says of the properties that a map reads.

#include <absl/strings/string_view.h>

namespace retake::elements {

// It changes how things look, and not where they are.
bool IsPaintOnly(absl::string_view property);

// It can show outside its element's box.
bool Spills(absl::string_view property);

// A child has its parent's value unless it is given another.
bool IsInheritable(absl::string_view property);

}  // namespace retake::elements
