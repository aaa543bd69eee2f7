#pragma once

#include <vector>

#include "check/explain/tree.h"

namespace retake::elements {

// One element, as it was and as it is.
struct ElementPair {
  const ElementTree& expected;
  const ElementTree& actual;
  const Node& before;
  const Node& after;
  // What used to stand at its place in a list that changed, counted from the top and from the bottom.
  std::vector<const Node*> predecessors;

  absl::string_view OldValue(absl::string_view property) const { return expected.Value(before, property); }
  absl::string_view NewValue(absl::string_view property) const { return actual.Value(after, property); }
};

// Whether a property's new value follows from another change: it is inherited, it is a colour that tracks the text's or
// a length that tracks a font's size, or it belongs to the element's position, as a stripe does.
bool FollowsFromAnother(const ElementPair& pair, absl::string_view property);

// Whether it could have followed from another change, though the maps cannot show that it did.
bool MayFollowFromAnother(const ElementPair& pair, absl::string_view property);

}  // namespace retake::elements
