#pragma once

#include <string>
#include <vector>

#include "replay/diff/element_tree.h"

namespace retake::diff {

// One element, as it was and as it is.
struct ElementPair {
  const Node& before;
  const Node& after;
  // What used to stand at its place among its siblings, if anything did.
  const Node* predecessor;
};

struct ElementChange {
  // Such as "background-color #0d6efd → #3d5afe".
  std::string text;
  // It can change where things are, and not only how they look.
  bool affects_layout = false;
  // It can show outside the element's box.
  bool spills = false;
};

// How an element's text, state and style differ. What follows from another change is left out: an inherited value, a
// colour that tracks the text's, a length that tracks the font's size, or a stripe that belongs to its position.
std::vector<ElementChange> ListChanges(const ElementTree& expected, const ElementTree& actual, const ElementPair& pair,
                                       const google::protobuf::RepeatedPtrField<std::string>& properties);

}  // namespace retake::diff
