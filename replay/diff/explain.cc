#include "replay/diff/explain.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "base/text.h"
#include "replay/diff/element_changes.h"

namespace retake {
namespace {

using diff::Node;

constexpr int kMaxExplanations = 8;
// How far a shadow is taken to reach, in pixels.
constexpr double kSpillReach = 64;

// Where something was, and where it is.
struct Places {
  cv::Rect2d before;
  cv::Rect2d after;
};

struct Cause {
  std::string text;
  Places places;
  double reach = 2;
  // It changed its element's box, so it may have pushed others aside.
  bool pushes = false;
};

double Gap(const cv::Rect2d& a, const cv::Rect2d& b) {
  return std::max({a.x - b.br().x, b.x - a.br().x, a.y - b.br().y, b.y - a.br().y, 0.0});
}

double Gap(const Places& places, const v1::Region& region) {
  const auto gap = [](const cv::Rect2d& box, const v1::Rect& other) {
    return box == cv::Rect2d() ? INFINITY : Gap(box, diff::ToBox(other));
  };
  return std::min(gap(places.before, region.expected_box()), gap(places.after, region.box()));
}

bool IsUndisplayed(const Node& node) { return node.element->out_of_view() && !node.element->attributes().empty(); }

// The child that had this place. A place past the end is like the last of its parity, as in a striped list.
const Node* ChildInPlace(const Node& parent, size_t place) {
  const size_t count = parent.children.size();
  if (place < count) return parent.children[place];
  return count < 2 ? nullptr : parent.children[count - 2 + ((place - count) % 2)];
}

// Walks two maps side by side.
class Survey {
 public:
  Survey(const v1::ElementMap& expected, const v1::ElementMap& actual)
      : properties_(actual.properties()), expected_(expected), actual_(actual) {
    VisitChildren(expected_.root(), actual_.root(), &expected_.root());
  }

  const diff::ElementTree& actual() const { return actual_; }

  std::vector<Cause> causes;
  // The elements whose boxes changed, outermost first.
  std::vector<Cause> displaced;

 private:
  void VisitChildren(const Node& before, const Node& after, const Node* predecessor) {
    size_t place = 0;
    for (const auto& [old_child, new_child] : MatchChildren(before, after)) {
      if (old_child != nullptr && new_child != nullptr) {
        Visit({*old_child, *new_child, predecessor != nullptr ? ChildInPlace(*predecessor, place) : nullptr});
      } else {
        AddPresence(old_child, new_child);
      }
      place += static_cast<size_t>(new_child != nullptr);
    }
  }

  void AddPresence(const Node* before, const Node* after) {
    const Node& node = after != nullptr ? *after : *before;
    if (node.element->out_of_view()) return;
    const std::string quoted = node.content.empty() ? "" : absl::StrCat(" \"", Shorten(node.content, 60), "\"");
    causes.push_back({.text = absl::StrCat(node.Name(), after != nullptr ? ": added" : ": removed", quoted),
                      .places = after != nullptr ? Places{{}, node.extent} : Places{node.extent, {}},
                      .pushes = true});
  }

  void Visit(const diff::ElementPair& pair) {
    const Node& before = pair.before;
    const Node& after = pair.after;
    const Places places{before.extent, after.extent};
    if (IsUndisplayed(before) != IsUndisplayed(after)) {
      const auto display = [](const diff::ElementTree& tree, const Node& node) {
        return IsUndisplayed(node) ? "none" : node.element->out_of_view() ? "shown" : tree.Value(node, "display");
      };
      causes.push_back(
          {.text = absl::StrCat(after.Name(), ": display ", display(expected_, before), " → ", display(actual_, after)),
           .places = places,
           .pushes = true});
      return;
    }
    const bool box_changed = before.box() != after.box();
    if (box_changed)
      displaced.push_back(
          {absl::StrCat(after.Name(), ": ", DescribeMove(before.box(), after.box())), {before.box(), after.box()}});
    if (before.element->out_of_view() || after.element->out_of_view()) return;

    const size_t displaced_before = displaced.size();
    const size_t first = causes.size();
    // These two paint the whole canvas.
    const bool is_canvas = after.element->tag() == "html" || after.element->tag() == "body";
    for (const diff::ElementChange& change : ListChanges(expected_, actual_, pair, properties_)) {
      causes.push_back({absl::StrCat(before.Name(), ": ", change.text), places,
                        is_canvas       ? INFINITY
                        : change.spills ? kSpillReach
                                        : 2,
                        change.affects_layout});
    }
    const size_t last = causes.size();
    VisitChildren(before, after, pair.predecessor);
    if (box_changed || displaced.size() > displaced_before) return;
    // Nothing here moved, so only a margin can have pushed anything.
    for (size_t index = first; index < last; ++index)
      causes[index].pushes &= absl::StrContains(causes[index].text, ": margin");
  }

  static std::string DescribeMove(const cv::Rect2d& before, const cv::Rect2d& after) {
    if (before.size() == after.size())
      return absl::StrFormat("moved by %.4g,%.4g", after.x - before.x, after.y - before.y);
    return absl::StrFormat("size %.5gx%.5g → %.5gx%.5g", before.width, before.height, after.width, after.height);
  }

  const google::protobuf::RepeatedPtrField<std::string>& properties_;
  diff::ElementTree expected_;
  diff::ElementTree actual_;
};

// For a region whose elements were pushed: the nearest cause that pushes, or else the move itself.
const Cause* FindPusher(const Survey& survey, const v1::Region& region) {
  const auto in_region = [&](const Cause& cause) { return Gap(cause.places, region) <= cause.reach; };
  const auto pushed = std::ranges::find_if(survey.displaced, in_region);
  if (pushed == survey.displaced.end()) return nullptr;
  const Cause* nearest = &*pushed;
  double least = INFINITY;
  for (const Cause& cause : survey.causes) {
    if (const double gap = Gap(cause.places, region); cause.pushes && gap < least) {
      least = gap;
      nearest = &cause;
    }
  }
  return nearest;
}

// What a map cannot see into, if the region lies on one.
const Node* FindPicture(const diff::ElementTree& tree, const v1::Region& region) {
  static const std::set<std::string> kPictures = {"canvas", "embed", "img", "object", "svg", "video"};
  const auto found = std::ranges::find_if(tree.nodes(), [&](const Node& node) {
    return kPictures.contains(node.element->tag()) &&
           2 * (node.box() & diff::ToBox(region.box())).area() > diff::ToBox(region.box()).area();
  });
  return found == tree.nodes().end() ? nullptr : &*found;
}

}  // namespace

void Explain(const v1::ElementMap& expected, const v1::ElementMap& actual, v1::Comparison& comparison) {
  if (expected.elements().empty() || actual.elements().empty()) return;
  Survey survey(expected, actual);
  const auto is_masked = [&](const Cause& cause) {
    return !cause.pushes && std::ranges::any_of(actual.masks(), [&](const v1::Rect& mask) {
      return !cause.places.after.empty() &&
             (cause.places.after & diff::ToBox(mask)).area() >= 0.99 * cause.places.after.area();
    });
  };
  std::erase_if(survey.causes, is_masked);
  absl::flat_hash_map<std::string, int> counts;
  for (const Cause& cause : survey.causes) ++counts[cause.text];

  for (v1::Region& region : *comparison.mutable_regions()) {
    const auto add = [&](const std::string& text) {
      const std::string line = counts[text] > 1 ? absl::StrCat(text, " (", counts[text], " elements)") : text;
      const bool is_new = std::ranges::find(region.explanations(), line) == region.explanations().end();
      if (is_new && region.explanations_size() < kMaxExplanations) region.add_explanations(line);
    };
    for (const Cause& cause : survey.causes) {
      if (Gap(cause.places, region) <= cause.reach) add(cause.text);
    }
    const Node* picture = FindPicture(survey.actual(), region);
    const Cause* pusher = FindPusher(survey, region);
    if (pusher != nullptr && (region.explanations().empty() || pusher->pushes)) add(pusher->text);
    if (picture != nullptr && region.explanations().empty()) add(picture->Name() + ": its picture changed");
  }
}

}  // namespace retake
