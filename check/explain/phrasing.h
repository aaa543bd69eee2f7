#pragma once

#include <string>
#include <vector>

#include "check/explain/survey.h"

namespace retake::elements {

// Words a cause so that the reader can tell which elements it is about.
class Phrasing {
 public:
  Phrasing(const Survey& survey, const ElementTree& actual);

  // Its text, with "(3 elements)" if others have the same, or else with "(in "Pear 4")" if others have its name.
  std::string Of(const Cause& cause) const;

 private:
  // A text that tells an element from those with its name. Empty if it needs none, or has none.
  absl::string_view TellingText(const Cause& cause) const;

  const Survey& survey_;
  absl::flat_hash_map<std::string, std::vector<const Node*>> by_name_;
};

}  // namespace retake::elements
