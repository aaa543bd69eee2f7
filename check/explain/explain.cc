#include "check/explain/explain.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include <absl/strings/str_cat.h>

#include "check/explain/phrasing.h"
#include "check/explain/survey.h"
#include "compare/wording.h"

namespace retake::elements {
namespace {

// For one region: in all, and on one topic.
constexpr int kMaxExplanations = 50;
constexpr int kMaxAlike = 8;

using Causes = std::vector<const Cause*>;

double Gap(const cv::Rect2d& a, const cv::Rect2d& b) {
  return std::max({a.x - b.br().x, b.x - a.br().x, a.y - b.br().y, b.y - a.br().y, 0.0});
}

double Gap(const Places& places, const v1::Region& region) {
  const auto gap = [](const cv::Rect2d& box, const v1::Rect& other) {
    return box == cv::Rect2d() ? INFINITY : Gap(box, ToBox(other));
  };
  return std::min(gap(places.before, region.expected_box()), gap(places.after, region.box()));
}

// The nearest cause that passes a test, if any does.
template <typename Test>
Causes Nearest(const std::vector<Cause>& causes, const v1::Region& region, Test test) {
  auto passing = causes | std::views::filter(test);
  const auto found = std::ranges::min_element(passing, {}, [&](const Cause& one) { return Gap(one.places, region); });
  return found == passing.end() ? Causes() : Causes{&*found};
}

// Finds the causes of one region.
class Inquiry {
 public:
  Inquiry(const Survey& survey, const v1::Region& region) : survey_(survey), region_(region) {}

  // What changed in the region, and what pushed the elements in it.
  Causes FindDirect() const {
    Causes found = FindWithin(/*tentative=*/false);
    if (IsNearDisplaced(2)) std::ranges::copy(FindPusher(/*tentative=*/false), std::back_inserter(found));
    return found;
  }

  // For what has no box of its own: the shadow or the bullet of an element, or the text that follows it.
  Causes FindIndirect() const {
    const Causes near = Nearest(survey_.causes, region_, [&](const Cause& cause) {
      const bool shares_lines = cause.pushes && Gap(cause.node->parent->extent, ToBox(region_.box())) == 0;
      return !cause.tentative && (IsWithin(cause, kSpillReach) || shares_lines);
    });
    return near.empty() && IsNearDisplaced(kSpillReach) ? FindPusher(/*tentative=*/false) : near;
  }

  // Those of one element, the outermost, since the others may follow from it.
  Causes FindTentative() const {
    Causes found = FindWithin(/*tentative=*/true);
    if (found.empty()) return IsNearDisplaced(kSpillReach) ? FindPusher(/*tentative=*/true) : found;
    std::erase_if(found, [first = found.front()->node](const Cause* cause) { return cause->node != first; });
    return found;
  }

  // For a push whose cause is not in the maps: the element that it started from, or else one that it moved.
  Causes FindDisplaced() const {
    if (!IsNearDisplaced(2)) return {};
    return Nearest(survey_.resized.empty() ? survey_.displaced : survey_.resized, region_, [](auto&) { return true; });
  }

 private:
  bool IsWithin(const Cause& cause, double reach) const { return Gap(cause.places, region_) <= reach; }

  Causes FindWithin(bool tentative) const {
    Causes found;
    for (const Cause& cause : survey_.causes) {
      if (cause.tentative == tentative && IsWithin(cause, cause.reach)) found.push_back(&cause);
    }
    return found;
  }

  bool IsNearDisplaced(double reach) const {
    return std::ranges::any_of(survey_.displaced, [&](const Cause& move) { return IsWithin(move, reach); });
  }

  Causes FindPusher(bool tentative) const {
    return Nearest(survey_.causes, region_,
                   [&](const Cause& cause) { return cause.pushes && cause.tentative == tentative; });
  }

  const Survey& survey_;
  const v1::Region& region_;
};

// The smallest element that holds most of a region.
const Node* FindHolder(const ElementTree& tree, const v1::Region& region) {
  const cv::Rect2d box = ToBox(region.kind() == v1::REGION_KIND_REMOVED ? region.expected_box() : region.box());
  auto holders = tree.nodes() | std::views::reverse | std::views::filter([&](const Node& node) {
                   return !node.IsPseudo() && 2 * (node.box() & box).area() > box.area();
                 });
  const auto found = std::ranges::min_element(holders, {}, [](const Node& node) { return node.box().area(); });
  return found == holders.end() ? nullptr : &*found;
}

// Whether a map cannot see into it.
bool IsPicture(const Node& node) {
  static const std::set<std::string> kPictures = {"canvas", "embed", "img", "object", "svg", "video"};
  return kPictures.contains(node.element->tag());
}

void ExplainRegion(const Survey& survey, const ElementTree& actual, const Phrasing& phrasing, v1::Region& region) {
  const Inquiry inquiry(survey, region);
  const Node* holder = FindHolder(actual, region);
  const bool on_picture = holder != nullptr && IsPicture(*holder);
  Causes causes = inquiry.FindDirect();
  if (causes.empty() && !on_picture) causes = inquiry.FindIndirect();
  if (causes.empty()) causes = inquiry.FindTentative();
  if (causes.empty()) causes = inquiry.FindDisplaced();
  absl::flat_hash_map<absl::string_view, int> topics;
  for (const Cause* cause : causes) {
    if (++topics[TopicOfExplanation(cause->text)] > kMaxAlike) continue;
    const std::string line = phrasing.Of(*cause);
    if (std::ranges::count(region.explanations(), line) == 0) region.add_explanations(line);
    if (region.explanations_size() == kMaxExplanations) break;
  }
  if (causes.empty() && holder != nullptr)
    region.add_explanations(
        absl::StrCat(holder->Name(), ": ", on_picture ? "its picture changed" : DescribeRegion(region)));
}

}  // namespace
}  // namespace retake::elements

namespace retake {

void Explain(const v1::ElementMap& expected, const v1::ElementMap& actual, const std::vector<v1::Rect>& masks,
             v1::Comparison& comparison) {
  if (expected.elements().empty() || actual.elements().empty()) return;
  const elements::ElementTree before(expected);
  const elements::ElementTree after(actual);
  elements::Survey survey = elements::SurveyMaps(before, after);
  std::erase_if(survey.causes, [&](const elements::Cause& cause) {
    const cv::Rect2d& box = cause.places.after;
    const bool pushes = cause.pushes && cause.places.before.size() != box.size();
    return !pushes && !box.empty() && std::ranges::any_of(masks, [&](const v1::Rect& mask) {
      return (box & elements::ToBox(mask)).area() >= 0.99 * box.area();
    });
  });
  const elements::Phrasing phrasing(survey, after);
  for (v1::Region& region : *comparison.mutable_regions()) elements::ExplainRegion(survey, after, phrasing, region);
}

}  // namespace retake
