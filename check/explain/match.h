#pragma once

#include <vector>

#include "check/explain/tree.h"

namespace retake::elements {

// One element in two maps. It is null in the one that lacks it.
struct Counterparts {
  const Node* before = nullptr;
  const Node* after = nullptr;
  // It has another place among its siblings.
  bool reordered = false;
};

struct ChildMatch {
  // In the order of the second map.
  std::vector<Counterparts> children;
  // Elements that came or went around children that stayed. Their own children stand in for them above.
  std::vector<Counterparts> wrappers;
};

// Pairs the children of two nodes.
ChildMatch MatchChildren(const Node& before, const Node& after);

}  // namespace retake::elements
