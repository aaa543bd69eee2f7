#include "check/explain/edits.h"

#include <algorithm>
#include <array>
#include <span>

#include "check/explain/match.h"

namespace retake {
namespace {

// URLs and font families are in no list: a bundler renames them with no change to the page.
constexpr auto kBoxPaint =
    std::to_array<absl::string_view>({"background-color", "border-top", "border-right", "border-bottom", "border-left",
                                      "border-radius", "outline", "box-shadow", "opacity", "filter"});
// Every element inherits the rest, but they show only in text and in SVG's shapes.
constexpr auto kTextPaint = std::to_array<absl::string_view>(
    {"color", "font-weight", "text-decoration-line", "text-decoration-color", "text-decoration-style", "text-shadow"});
constexpr auto kShapePaint = std::to_array<absl::string_view>({"fill", "stroke", "stroke-width"});

bool IsOneOf(const elements::Node& node, std::initializer_list<absl::string_view> tags) {
  return std::ranges::count(tags, node.element->tag()) > 0;
}

bool IsShape(const elements::Node& node) {
  return IsOneOf(node, {"circle", "ellipse", "line", "path", "polygon", "polyline", "rect", "text", "tspan", "use"});
}

bool HasText(const elements::ElementTree& tree, const elements::Node& node) {
  if (IsOneOf(node, {"::before", "::after"})) return tree.Value(node, "content") != R"("")";
  return !node.element->text().empty() || IsOneOf(node, {"input", "select", "textarea", "::placeholder"});
}

class EditFinder {
 public:
  EditFinder(const v1::ElementMap& expected, const v1::ElementMap& actual) : expected_(expected), actual_(actual) {
    VisitChildren(expected_.root(), actual_.root());
  }

  std::vector<v1::Rect> boxes;

 private:
  void VisitChildren(const elements::Node& old_parent, const elements::Node& new_parent) {
    for (const auto& [before, after, reordered] : MatchChildren(old_parent, new_parent).children) {
      if (before == nullptr || after == nullptr || before->element->out_of_view() || after->element->out_of_view())
        continue;
      if (before->box() == after->box() && IsEdited(*before, *after)) boxes.push_back(after->element->box());
      VisitChildren(*before, *after);
    }
  }

  bool IsEdited(const elements::Node& before, const elements::Node& after) const {
    const auto any_differs = [&](std::span<const absl::string_view> properties) {
      return std::ranges::any_of(properties, [&](absl::string_view property) {
        const absl::string_view old_value = expected_.Value(before, property);
        const absl::string_view new_value = actual_.Value(after, property);
        return old_value != new_value && !old_value.empty() && !new_value.empty();
      });
    };
    return before.element->text() != after.element->text() || any_differs(kBoxPaint) ||
           (HasText(actual_, after) && any_differs(kTextPaint)) || (IsShape(after) && any_differs(kShapePaint));
  }

  elements::ElementTree expected_;
  elements::ElementTree actual_;
};

}  // namespace

std::vector<v1::Rect> FindEdits(const v1::ElementMap& expected, const v1::ElementMap& actual) {
  return EditFinder(expected, actual).boxes;
}

}  // namespace retake
