#include "check/explain/match.h"

#include <algorithm>
#include <utility>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <opencv2/core.hpp>

namespace retake::elements {
namespace {

using Nodes = std::vector<const Node*>;
using Twins = absl::flat_hash_map<const Node*, const Node*>;

// Longer lists of children are paired by position.
constexpr int64_t kMaxPairings = 4'000'000;
// How many wrappers may come or go around one element.
constexpr int kMaxWrappers = 3;

// A text as short as "12" is more likely to turn up again by chance than to have moved.
bool HasTellingContent(const Node& node) {
  return node.element->digest() != 0 && (node.content.empty() || node.content.size() > 2);
}

// Equal for elements that have one id, or else are written alike and hold the same.
std::string LookOf(const Node& node) {
  const v1::MappedElement& element = *node.element;
  if (!element.id().empty() && !element.has_generated_id()) return absl::StrCat(element.tag(), "#", element.id());
  return absl::StrCat(element.tag(), " ", element.digest(), " ", absl::StrJoin(element.classes(), " "));
}

// By how much the elements of each look outnumber those among the other map's siblings.
class Surplus {
 public:
  Surplus(const Nodes& own, const Nodes& others) {
    for (const Node* node : own) ++counts_[LookOf(*node)];
    for (const Node* node : others) --counts_[LookOf(*node)];
  }

  // Whether an element that the others lack holds one that only they have.
  bool IsWrapper(const Node& node) const { return Of(node) > 0 && HoldsMissing(node, kMaxWrappers); }

 private:
  int Of(const Node& node) const {
    const auto count = counts_.find(LookOf(node));
    return count == counts_.end() ? 0 : count->second;
  }

  bool HoldsMissing(const Node& node, int depth) const {
    return depth > 0 && std::ranges::any_of(node.children, [&](const Node* child) {
             return !child->IsPseudo() && (Of(*child) < 0 || HoldsMissing(*child, depth - 1));
           });
  }

  absl::flat_hash_map<std::string, int> counts_;
};

// Puts the children of each wrapper in its place, and gives the wrappers.
Nodes Unwrap(Nodes& own, const Nodes& others) {
  Nodes wrappers;
  for (int depth = 0; depth < kMaxWrappers; ++depth) {
    const Surplus surplus(own, others);
    const size_t known = wrappers.size();
    for (const Node* node : std::exchange(own, {})) {
      if (surplus.IsWrapper(*node)) {
        wrappers.push_back(node);
        own.insert(own.end(), node->children.begin(), node->children.end());
      } else {
        own.push_back(node);
      }
    }
    if (wrappers.size() == known) break;
  }
  return wrappers;
}

// Adds, both ways, the elements that have no twin yet and alone have some key on each side. An empty key is none.
template <typename Key>
void FindTwins(const Nodes& before, const Nodes& after, Key key, Twins& twins) {
  absl::flat_hash_map<std::pair<std::string, std::string>, std::pair<Nodes, Nodes>> holders;
  for (const Node* node : before) holders[{node->element->tag(), key(*node)}].first.push_back(node);
  for (const Node* node : after) holders[{node->element->tag(), key(*node)}].second.push_back(node);
  for (const auto& [name, nodes] : holders) {
    const auto& [old_nodes, new_nodes] = nodes;
    if (name.second.empty() || old_nodes.size() != 1 || new_nodes.size() != 1) continue;
    if (twins.contains(old_nodes[0]) || twins.contains(new_nodes[0])) continue;
    twins.insert({{old_nodes[0], new_nodes[0]}, {new_nodes[0], old_nodes[0]}});
  }
}

// How sure it is that two nodes are one element. Zero if they cannot be.
int Likeness(const Node& before, const Node& after) {
  const v1::MappedElement& a = *before.element;
  const v1::MappedElement& b = *after.element;
  if (a.tag() != b.tag()) return 0;
  const bool same_content = a.digest() == b.digest() || (!before.content.empty() && before.content == after.content);
  const int content_score = HasTellingContent(after) ? 6 : 2;
  return 3 + (std::ranges::equal(a.classes(), b.classes()) ? 2 : 0) + (same_content ? content_score : 0) +
         (a.out_of_view() == b.out_of_view() ? 1 : 0);
}

// Pairs as many as keep their order, as a text diff does. An element with a twin pairs with no other.
std::vector<Counterparts> AlignInOrder(const Nodes& before, const Nodes& after, const Twins& twins) {
  constexpr int kTwinLikeness = 20;
  const auto twins_of = [&](const Nodes& nodes) {
    Nodes found;
    for (const Node* node : nodes) found.push_back(twins.contains(node) ? twins.at(node) : nullptr);
    return found;
  };
  const Nodes old_twins = twins_of(before);
  const Nodes new_twins = twins_of(after);
  const auto likeness = [&](int i, int j) {
    if (old_twins[i] == nullptr && new_twins[j] == nullptr) return Likeness(*before[i], *after[j]);
    return old_twins[i] == after[j] ? kTwinLikeness : 0;
  };
  const int old_count = static_cast<int>(before.size());
  const int new_count = static_cast<int>(after.size());

  // The best total likeness of the children from i and from j onwards.
  cv::Mat_<int> best(old_count + 1, new_count + 1, 0);
  for (int i = old_count - 1; i >= 0; --i) {
    for (int j = new_count - 1; j >= 0; --j)
      best(i, j) = std::max({best(i + 1, j), best(i, j + 1), best(i + 1, j + 1) + likeness(i, j)});
  }
  std::vector<Counterparts> pairs;
  for (int i = 0, j = 0; i < old_count || j < new_count;) {
    const bool both = i < old_count && j < new_count;
    if (both && likeness(i, j) > 0 && best(i, j) == best(i + 1, j + 1) + likeness(i, j)) {
      pairs.push_back({before[i++], after[j++]});
    } else if (j == new_count || (both && best(i, j) == best(i + 1, j))) {
      if (old_twins[i] == nullptr) pairs.push_back({before[i], nullptr});
      ++i;
    } else {
      pairs.push_back({new_twins[j], after[j], new_twins[j] != nullptr});
      ++j;
    }
  }
  return pairs;
}

std::vector<Counterparts> PairByPosition(const Nodes& before, const Nodes& after) {
  std::vector<Counterparts> pairs(std::max(before.size(), after.size()));
  for (size_t place = 0; place < before.size(); ++place) pairs[place].before = before[place];
  for (size_t place = 0; place < after.size(); ++place) pairs[place].after = after[place];
  return pairs;
}

}  // namespace

ChildMatch MatchChildren(const Node& before, const Node& after) {
  Nodes old_children = before.children;
  Nodes new_children = after.children;
  ChildMatch match;
  for (const Node* wrapper : Unwrap(new_children, old_children)) match.wrappers.push_back({nullptr, wrapper});
  for (const Node* wrapper : Unwrap(old_children, new_children)) match.wrappers.push_back({wrapper, nullptr});
  if (std::ssize(old_children) * std::ssize(new_children) > kMaxPairings) {
    match.children = PairByPosition(old_children, new_children);
    return match;
  }
  Twins twins;
  const auto id = [](const Node& node) { return node.element->id(); };
  const auto content = [](const Node& node) {
    return HasTellingContent(node) ? absl::StrCat(node.element->digest()) : "";
  };
  FindTwins(old_children, new_children, id, twins);
  FindTwins(old_children, new_children, content, twins);
  match.children = AlignInOrder(old_children, new_children, twins);
  return match;
}

}  // namespace retake::elements
