#include "check/explain/survey.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "base/text.h"
#include "check/explain/changes.h"
#include "check/explain/match.h"

namespace retake::elements {
namespace {

bool IsUndisplayed(const Node& node) {
  return std::ranges::count(node.element->attributes(), "display", &v1::ElementAttribute::name) > 0;
}

// A pseudo-element's size is not known.
bool HasNoSize(const Node& node) {
  return node.children.empty() && !node.IsPseudo() && node.box().size() == cv::Size2d();
}

bool IsInvisible(const ElementTree& tree, const Node& node) {
  for (const Node* holder = &node; holder != nullptr; holder = holder->parent) {
    if (tree.Value(*holder, "opacity") == "0") return true;
  }
  return tree.Value(node, "visibility") == "hidden" || HasNoSize(node);
}

// Whether it paints or takes up anything of its own.
bool HasFrame(const ElementTree& tree, const Node& node) {
  return std::ranges::any_of(std::array{"background-color", "border-top", "border-left", "padding-top", "padding-left"},
                             [&](absl::string_view property) {
                               const absl::string_view value = tree.Value(node, property);
                               return !value.empty() && value != "transparent" && value != "none" && value != "0px";
                             });
}

// Such as a placeholder, which goes when its field gets a value.
bool ComesWithParent(const Node& node) {
  return node.IsPseudo() && node.element->tag() != "::before" && node.element->tag() != "::after";
}

// The child that had this place. A place past the end is like the last of its parity, as in a striped list.
const Node* ChildInPlace(const Node& parent, size_t place, bool from_bottom) {
  const size_t count = parent.children.size();
  if (place >= count && count < 2) return nullptr;
  if (place >= count) place = count - 2 + (place - count) % 2;
  return parent.children[from_bottom ? count - 1 - place : place];
}

// Those that had a child's place under its own parent, or under what had its parent's.
std::vector<const Node*> PredecessorsOf(const Counterparts& child, size_t place, const Node& old_parent,
                                        const Node& new_parent, const std::vector<const Node*>& of_parent) {
  // New classes are an edit, whoever had them before.
  if (!std::ranges::equal(child.before->element->classes(), child.after->element->classes())) return {};
  std::vector<const Node*> found = {ChildInPlace(old_parent, place, false)};
  if (place < new_parent.children.size())
    found.push_back(ChildInPlace(old_parent, new_parent.children.size() - 1 - place, true));
  for (const Node* parent : of_parent) found.push_back(ChildInPlace(*parent, place, false));
  std::erase_if(found, [&](const Node* node) {
    return node == nullptr || node == child.before || node->element->tag() != child.after->element->tag();
  });
  return found;
}

std::string DescribeMove(const cv::Rect2d& before, const cv::Rect2d& after) {
  if (before.size() == after.size())
    return absl::StrFormat("moved by %.4g,%.4g", after.x - before.x, after.y - before.y);
  return absl::StrFormat("size %.5gx%.5g → %.5gx%.5g", before.width, before.height, after.width, after.height);
}

double ReachOf(const Node& node, bool spills) {
  const std::string& tag = node.element->tag();
  // These paint the whole canvas.
  if (tag == "html" || tag == "body" || tag == "::backdrop") return INFINITY;
  // A pseudo-element has its parent's box, and may lie outside it.
  return spills || node.IsPseudo() ? kSpillReach : 2;
}

class Surveyor {
 public:
  Surveyor(const ElementTree& expected, const ElementTree& actual) : expected_(expected), actual_(actual) {
    VisitChildren(expected.root(), actual.root(), {});
  }

  Survey survey;

 private:
  void VisitChildren(const Node& before, const Node& after, const std::vector<const Node*>& predecessors) {
    const ChildMatch match = MatchChildren(before, after);
    for (const Counterparts& wrapper : match.wrappers) {
      const bool came = wrapper.after != nullptr;
      const bool shows = came ? HasFrame(actual_, *wrapper.after) : HasFrame(expected_, *wrapper.before);
      AddPresence(wrapper, came ? "added around" : "removed from around", /*tentative=*/!shows);
    }
    size_t place = 0;
    for (const Counterparts& child : match.children) {
      if (child.before == nullptr || child.after == nullptr) {
        AddPresence(child, child.after != nullptr ? "added" : "removed");
      } else {
        if (child.reordered) AddPresence(child, "reordered");
        Visit({expected_, actual_, *child.before, *child.after,
               PredecessorsOf(child, place, before, after, predecessors)});
      }
      place += static_cast<size_t>(child.after != nullptr);
    }
  }

  void AddPresence(const Counterparts& element, absl::string_view verb, bool tentative = false) {
    const auto is_shown = [](const Node* node) { return node != nullptr && !node->element->out_of_view(); };
    const Node* node = is_shown(element.after) ? element.after : element.before;
    if (!is_shown(node)) return;
    const auto place = [&](const Node* one) { return is_shown(one) ? one->extent : cv::Rect2d(); };
    const std::string quoted = node->content.empty() ? "" : " " + Quote(Shorten(node->content, 60));
    survey.causes.push_back({.node = node,
                             .text = absl::StrCat(node->Name(), ": ", verb, quoted),
                             .places = {place(element.before), place(element.after)},
                             .reach = ReachOf(*node, false),
                             .pushes = true,
                             .tentative = tentative || ComesWithParent(*node) || HasNoSize(*node),
                             .quotes = true});
  }

  void Visit(const ElementPair& pair) {
    const Node& before = pair.before;
    const Node& after = pair.after;
    if (IsUndisplayed(before) || IsUndisplayed(after)) return AddDisplay(pair);
    const size_t displaced = survey.displaced.size();
    const size_t resized = survey.resized.size();
    const bool box_changed = before.box() != after.box() && !after.IsPseudo();
    if (box_changed) {
      survey.displaced.push_back({&after,
                                  absl::StrCat(after.Name(), ": ", DescribeMove(before.box(), after.box())),
                                  {before.box(), after.box()}});
    }
    const size_t first = survey.causes.size();
    AddChanges(pair);
    const size_t last = survey.causes.size();
    // One that stayed where it was can leave the view only by losing a child that lay outside its box.
    const bool content_changed = !box_changed && before.element->digest() != after.element->digest();
    if (content_changed || (!before.element->out_of_view() && !after.element->out_of_view()))
      VisitChildren(before, after, pair.predecessors);

    if (box_changed && before.box().size() != after.box().size() && survey.resized.size() == resized)
      survey.resized.push_back(survey.displaced[displaced]);
    if (survey.displaced.size() > displaced || after.IsPseudo()) return;
    // Nothing here moved, so only a margin can have pushed anything.
    for (size_t index = first; index < last; ++index)
      survey.causes[index].pushes &= absl::StrContains(survey.causes[index].text, ": margin");
  }

  void AddDisplay(const ElementPair& pair) {
    if (IsUndisplayed(pair.before) == IsUndisplayed(pair.after)) return;
    const auto display = [](const ElementTree& tree, const Node& node) -> absl::string_view {
      return IsUndisplayed(node) ? "none" : tree.Value(node, "display").empty() ? "shown" : tree.Value(node, "display");
    };
    survey.causes.push_back({.node = IsUndisplayed(pair.after) ? &pair.before : &pair.after,
                             .text = absl::StrCat(pair.after.Name(), ": display ", display(expected_, pair.before),
                                                  " → ", display(actual_, pair.after)),
                             .places = {pair.before.extent, pair.after.extent},
                             .pushes = true});
  }

  void AddChanges(const ElementPair& pair) {
    const bool unseen = pair.before.element->out_of_view() && pair.after.element->out_of_view();
    for (const ElementChange& change : ListChanges(pair)) {
      if (unseen && !change.affects_layout) continue;
      const bool invisible = IsInvisible(expected_, pair.before) && IsInvisible(actual_, pair.after);
      survey.causes.push_back({.node = &pair.after,
                               .text = absl::StrCat(pair.before.Name(), ": ", change.text),
                               .places = {pair.before.extent, pair.after.extent},
                               .reach = ReachOf(pair.after, change.spills),
                               .pushes = change.affects_layout,
                               .tentative = change.tentative || unseen || invisible,
                               .only_port = change.only_port});
    }
  }

  const ElementTree& expected_;
  const ElementTree& actual_;
};

}  // namespace

Survey SurveyMaps(const ElementTree& expected, const ElementTree& actual) { return Surveyor(expected, actual).survey; }

}  // namespace retake::elements
