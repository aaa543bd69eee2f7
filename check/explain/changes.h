#pragma once

#include <string>
#include <vector>

#include "check/explain/consequences.h"

namespace retake::elements {

struct ElementChange {
  // Such as "background-color #0d6efd → #3d5afe".
  std::string text;
  // It can change where things are, and not only how they look.
  bool affects_layout = false;
  // It can show outside the element's box.
  bool spills = false;
  // It may follow from another change.
  bool tentative = false;
  // Nothing but a loopback port changed in the text that the element shows.
  bool only_port = false;
};

// A page's text in quotes, on one line.
std::string Quote(absl::string_view text);

// How an element's text, state and style differ. What follows from another change is left out.
std::vector<ElementChange> ListChanges(const ElementPair& pair);

}  // namespace retake::elements
