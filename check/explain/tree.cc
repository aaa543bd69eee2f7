#include "check/explain/tree.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"

namespace retake::elements {
namespace {

constexpr size_t kMaxContent = 200;
constexpr size_t kMaxName = 40;
// Chromium's parser nests no deeper. What a script nested deeper is hung at this depth.
constexpr int kMaxDepth = 512;

// A name such as "md:w-1/2" would need escapes in a selector, and comes from a tool rather than from an author.
bool IsPlainName(absl::string_view name) {
  return !name.empty() && std::ranges::none_of(name, [](char letter) {
    return absl::ascii_ispunct(letter) && letter != '-' && letter != '_';
  });
}

std::string OwnName(const v1::MappedElement& element) {
  if (IsPlainName(element.id()) && !element.has_generated_id()) return absl::StrCat(element.tag(), "#", element.id());
  if (!element.test_id().empty())
    return absl::StrCat(element.tag(), "[data-testid=", Shorten(element.test_id(), kMaxName), "]");
  if (!element.name().empty()) return absl::StrCat(element.role(), " \"", Shorten(element.name(), kMaxName), "\"");
  if (element.tag() == "body" || element.tag() == "html") return "";
  std::string name;
  for (const std::string& one : element.classes() | std::views::filter(IsPlainName) | std::views::take(2))
    absl::StrAppend(&name, ".", one);
  return name;
}

}  // namespace

std::string Node::Name() const {
  if (parent == nullptr) return "the page";
  if (IsPseudo()) return parent->Name() + element->tag();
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
      if (!child->element->out_of_view()) node.extent |= child->extent;
      if (child->content.empty() || node.content.size() >= kMaxContent) continue;
      absl::StrAppend(&node.content, node.content.empty() ? "" : " ", Shorten(child->content, kMaxContent));
    }
    if (!node.element->whole_text().empty()) node.content = node.element->whole_text();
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

}  // namespace retake::elements
