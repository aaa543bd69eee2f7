#include "replay/diff/element_tree.h"

#include <algorithm>
#include <ranges>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <opencv2/core.hpp>

#include "base/text.h"

namespace retake::diff {
namespace {

constexpr size_t kMaxContent = 200;
// Chromium's parser nests no deeper. What a script nested deeper is hung at this depth.
constexpr int kMaxDepth = 512;
// Longer lists of children are paired by position.
constexpr int64_t kMaxPairings = 4'000'000;

std::string OwnName(const v1::MappedElement& element) {
  if (!element.id().empty()) return absl::StrCat(element.tag(), "#", element.id());
  if (element.classes().empty() || element.tag() == "body" || element.tag() == "html") return "";
  return absl::StrCat(".", element.classes(0), element.classes_size() > 1 ? "." + element.classes(1) : "");
}

// How sure it is that two nodes are one element. Zero if they cannot be.
int Likeness(const Node& before, const Node& after) {
  const v1::MappedElement& a = *before.element;
  const v1::MappedElement& b = *after.element;
  if (a.tag() != b.tag()) return 0;
  return 2 + (!a.id().empty() && a.id() == b.id() ? 8 : 0) + (std::ranges::equal(a.classes(), b.classes()) ? 2 : 0) +
         (!before.content.empty() && before.content == after.content ? 6 : 0) +
         (a.out_of_view() == b.out_of_view() ? 1 : 0);
}

}  // namespace

std::string Node::Name() const {
  if (parent == nullptr) return "the page";
  if (absl::StartsWith(element->tag(), "::")) return parent->Name() + element->tag();
  if (std::string name = OwnName(*element); !name.empty()) return name;
  for (const Node* holder = parent; holder != nullptr; holder = holder->parent) {
    if (const std::string name = OwnName(*holder->element); !name.empty())
      return absl::StrCat(name, " ", element->tag());
  }
  return element->tag();
}

ElementTree::ElementTree(const v1::ElementMap& map) : map_(map), nodes_(1) {
  for (int place = 0; place < map.properties_size(); ++place) places_[map.properties(place)] = place;
  std::vector<size_t> parents = {0};
  std::vector<int> depths = {0};
  for (const v1::MappedElement& element : map.elements()) {
    size_t parent = element.parent() < nodes_.size() ? element.parent() : 0;
    if (depths[parent] == kMaxDepth) parent = parents[parent];
    nodes_.push_back(
        {.element = &element, .parent = &nodes_[parent], .content = element.text(), .extent = ToBox(element.box())});
    nodes_[parent].children.push_back(&nodes_.back());
    parents.push_back(parent);
    depths.push_back(depths[parent] + 1);
  }
  for (Node& node : std::views::reverse(nodes_)) {
    for (const Node* child : node.children) {
      node.extent |= child->extent;
      if (child->content.empty() || node.content.size() >= kMaxContent) continue;
      absl::StrAppend(&node.content, node.content.empty() ? "" : " ", Shorten(child->content, kMaxContent));
    }
  }
}

absl::string_view ElementTree::Value(const Node& node, absl::string_view property) const {
  const auto place = places_.find(property);
  if (place == places_.end() || node.parent == nullptr ||
      std::cmp_greater_equal(node.element->style(), map_.styles_size()))
    return "";
  const v1::ElementStyle& style = map_.styles(static_cast<int>(node.element->style()));
  return place->second < style.values_size() ? absl::string_view(style.values(place->second)) : "";
}

std::vector<std::pair<const Node*, const Node*>> MatchChildren(const Node& before, const Node& after) {
  const int old_count = static_cast<int>(before.children.size());
  const int new_count = static_cast<int>(after.children.size());
  const auto likeness = [&](int i, int j) { return Likeness(*before.children[i], *after.children[j]); };
  const bool by_position = int64_t{old_count} * new_count > kMaxPairings;

  // The best total likeness of the children from i and from j onwards.
  cv::Mat_<int> best = by_position ? cv::Mat_<int>() : cv::Mat_<int>(old_count + 1, new_count + 1, 0);
  for (int i = best.rows - 2; i >= 0; --i) {
    for (int j = best.cols - 2; j >= 0; --j)
      best(i, j) = std::max({best(i + 1, j), best(i, j + 1), best(i + 1, j + 1) + likeness(i, j)});
  }
  std::vector<std::pair<const Node*, const Node*>> pairs;
  for (int i = 0, j = 0; i < old_count || j < new_count;) {
    const bool both = i < old_count && j < new_count;
    if (both && (by_position || (likeness(i, j) > 0 && best(i, j) == best(i + 1, j + 1) + likeness(i, j)))) {
      pairs.emplace_back(before.children[i++], after.children[j++]);
    } else if (j == new_count || (both && best(i, j) == best(i + 1, j))) {
      pairs.emplace_back(before.children[i++], nullptr);
    } else {
      pairs.emplace_back(nullptr, after.children[j++]);
    }
  }
  return pairs;
}

}  // namespace retake::diff
