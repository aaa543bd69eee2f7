#pragma once

#include <deque>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/string_view.h>
#include <opencv2/core/types.hpp>

#include "retake/v1/element_map.pb.h"

namespace retake::elements {

inline cv::Rect2d ToBox(const v1::Rect& rect) { return {rect.x(), rect.y(), rect.width(), rect.height()}; }

// An element of a map, linked to its family.
struct Node {
  const v1::MappedElement* element = &v1::MappedElement::default_instance();
  const Node* parent = nullptr;
  std::vector<const Node*> children;
  // The start of its text and its descendants'.
  std::string content;
  // Bounds it and its descendants in view.
  cv::Rect2d extent;

  cv::Rect2d box() const { return ToBox(element->box()); }
  bool IsPseudo() const { return element->tag().starts_with("::"); }
  // Such as `button#buy`, `.total`, `.orders tr` or `heading "Orders"`. It has no id that a framework made up.
  std::string Name() const;
};

// A map as a tree, under a root that holds its frames. The map must outlive it, and may be inconsistent.
class ElementTree {
 public:
  explicit ElementTree(const v1::ElementMap& map);

  const Node& root() const { return nodes_.front(); }
  const std::deque<Node>& nodes() const { return nodes_; }

  const google::protobuf::RepeatedPtrField<std::string>& properties() const { return map_.properties(); }

  // Empty if the property was not read.
  absl::string_view Value(const Node& node, absl::string_view property) const;

 private:
  const v1::ElementMap& map_;
  std::deque<Node> nodes_;
  absl::flat_hash_map<absl::string_view, int> places_;
};

}  // namespace retake::elements
