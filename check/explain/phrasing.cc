#include "check/explain/phrasing.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "check/explain/changes.h"

namespace retake::elements {

Phrasing::Phrasing(const Survey& survey, const ElementTree& actual) : survey_(survey) {
  for (const Node& node : actual.nodes()) {
    if (!node.element->out_of_view()) by_name_[node.Name()].push_back(&node);
  }
}

std::string Phrasing::Of(const Cause& cause) const {
  const ptrdiff_t count = std::ranges::count(survey_.causes, cause.text, &Cause::text);
  if (count > 1) return absl::StrCat(cause.text, " (", count, " elements)");
  const absl::string_view text = TellingText(cause);
  return text.empty() ? cause.text : absl::StrCat(cause.text, " (in ", Quote(Shorten(text, 40)), ")");
}

absl::string_view Phrasing::TellingText(const Cause& cause) const {
  // A longer text is that of a whole section.
  constexpr size_t kMaxRow = 100;
  const auto namesakes = by_name_.find(cause.node->Name());
  if (cause.quotes || namesakes == by_name_.end() || namesakes->second.size() < 2) return "";
  const std::string& own = cause.node->content;
  const bool is_unique = !own.empty() && std::ranges::count(namesakes->second, own, &Node::content) <= 1;
  if (is_unique && !absl::StrContains(cause.text, Quote(own))) return own;
  // A cell is told by its row.
  const Node* row = cause.node;
  while (row != nullptr && row->content == own) row = row->parent;
  const bool is_row = row != nullptr && row->element->tag() != "body" && row->content.size() <= kMaxRow;
  return is_row ? absl::string_view(row->content) : "";
}

}  // namespace retake::elements
