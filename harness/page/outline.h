#pragma once

// An outline as a tree, and its text in the syntax of Playwright's ARIA snapshots.

#include <cstddef>
#include <string>
#include <vector>

#include <absl/strings/string_view.h>

namespace retake {

struct OutlineNode;
using Outline = std::vector<OutlineNode>;

// One line, with those under it.
struct OutlineNode {
  // The role of a line that is a remark, such as on what lies below the view.
  static constexpr absl::string_view kRemark = "#";

  // An ARIA role, or "text".
  std::string role;
  std::string name;
  // Such as "checked" or "level=1".
  std::vector<std::string> states;
  std::string ref;
  // Its text, or a field's value.
  std::string text;
  Outline children;
  // In a list of changes: "new", "changed" or "gone".
  std::string mark;

  bool operator==(const OutlineNode&) const = default;
};

// YAML, a node a line. Past `limit` bytes, a remark says how many lines were left out.
std::string OutlineText(const Outline& outline, size_t limit);

// The nodes that have `words` in their role, name or text, in any case, with all that they hold and the path to them.
// A match in a row or a list's item brings all of that.
Outline SearchOutline(const Outline& outline, absl::string_view words);

// The nodes that are new, changed or gone, each marked so, with the path to them.
Outline OutlineChanges(const Outline& before, const Outline& after);

}  // namespace retake
