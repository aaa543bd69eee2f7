#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>

#include "flow/flow.h"
#include "flow/node.h"

namespace retake::yaml {

// The variables that one file can use, each as ${{ name }}. "$${{" stands for "${{".
class Variables {
 public:
  // Adds the entries of a map, in place of any of the same names. Each needs a value.
  absl::Status Define(const Node& map);
  // Replaces the values of the variables that it has.
  void Give(const GivenVariables& given);

  // Replaces the variables in the values of `tree`. A value that is nothing but a variable becomes all that the
  // variable holds, which may be a list or a map. What is added is taken from `room`, which is in bytes.
  absl::Status Substitute(Node& tree, size_t& room) const;

  std::set<std::string> names() const;

 private:
  absl::StatusOr<const Node*> Find(const Node& user, absl::string_view name) const;
  absl::Status SubstituteInScalar(Node& scalar, size_t& room) const;

  std::map<std::string, Node> values_;
};

// Takes `weight` from `room`, or fails at `node` if that has too little left.
absl::Status TakeRoom(size_t weight, const Node& node, size_t& room);

}  // namespace retake::yaml
