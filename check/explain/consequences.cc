#include "check/explain/consequences.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "check/explain/properties.h"

namespace retake::elements {
namespace {

std::optional<double> ToLength(absl::string_view word) {
  double length = 0;
  return absl::ConsumeSuffix(&word, "px") && absl::SimpleAtod(word, &length) ? std::optional(length) : std::nullopt;
}

// The factor by which each length in a value grew, of those that did. Empty if anything else in it changed.
std::vector<double> Growths(absl::string_view before, absl::string_view after) {
  const std::vector<absl::string_view> old_words = absl::StrSplit(before, absl::ByAnyChar(" ,()"));
  const std::vector<absl::string_view> new_words = absl::StrSplit(after, absl::ByAnyChar(" ,()"));
  if (old_words.size() != new_words.size()) return {};
  std::vector<double> growths;
  for (size_t index = 0; index < old_words.size(); ++index) {
    if (old_words[index] == new_words[index]) continue;
    const std::optional<double> from = ToLength(old_words[index]);
    const std::optional<double> to = ToLength(new_words[index]);
    if (!from || !to || *from == 0) return {};
    growths.push_back(*to / *from);
  }
  return growths;
}

constexpr double kGrowthError = 0.001;

bool GrowAlike(const std::vector<double>& growths, const std::vector<double>& model) {
  return !growths.empty() && !model.empty() &&
         std::ranges::all_of(growths, [&](double growth) { return std::abs(growth - model[0]) < kGrowthError; });
}

bool GrowAtMostAs(const std::vector<double>& growths, const std::vector<double>& model) {
  return !growths.empty() && !model.empty() && std::ranges::all_of(growths, [&](double growth) {
    return growth > std::min(1.0, model[0]) - kGrowthError && growth < std::max(1.0, model[0]) + kGrowthError;
  });
}

std::vector<double> GrowthsOf(const ElementPair& pair, const Node& before, const Node& after,
                              absl::string_view property) {
  return Growths(pair.expected.Value(before, property), pair.actual.Value(after, property));
}

bool IsInherited(const ElementPair& pair, absl::string_view property) {
  // A pseudo-element is often told to inherit the rest.
  if (!IsInheritable(property) && !pair.after.IsPseudo()) return false;
  const Node& old_parent = *pair.before.parent;
  const Node& new_parent = *pair.after.parent;
  if (pair.expected.Value(old_parent, property) == pair.OldValue(property))
    return pair.actual.Value(new_parent, property) == pair.NewValue(property);
  // These two may be inherited as a factor.
  return (property == "font-size" || property == "line-height") &&
         GrowAlike(GrowthsOf(pair, pair.before, pair.after, property),
                   GrowthsOf(pair, old_parent, new_parent, property));
}

const Node& DocumentOf(const Node& node) { return node.parent->parent == nullptr ? node : DocumentOf(*node.parent); }

}  // namespace

bool FollowsFromAnother(const ElementPair& pair, absl::string_view property) {
  const absl::string_view before = pair.OldValue(property);
  const absl::string_view after = pair.NewValue(property);
  const auto had_it = [&](const Node* node) { return pair.expected.Value(*node, property) == after; };
  if (std::ranges::any_of(pair.predecessors, had_it) || IsInherited(pair, property)) return true;
  if (property != "color" && absl::StrReplaceAll(before, {{pair.OldValue("color"), pair.NewValue("color")}}) == after)
    return true;
  return property != "font-size" &&
         GrowAlike(Growths(before, after), GrowthsOf(pair, pair.before, pair.after, "font-size"));
}

bool MayFollowFromAnother(const ElementPair& pair, absl::string_view property) {
  const absl::string_view before = pair.OldValue(property);
  const absl::string_view after = pair.NewValue(property);
  // The browser gives a pseudo-element's geometry only as it was laid out.
  constexpr auto kGeometry =
      std::to_array<absl::string_view>({"width", "height", "top", "right", "bottom", "left", "transform"});
  if (pair.after.IsPseudo() && std::ranges::count(kGeometry, property) > 0) return true;
  // A chart numbers its gradients anew each time that it is drawn.
  if (absl::StartsWith(before, "url(\"#") && absl::StartsWith(after, "url(\"#")) return true;
  // A canvas is given the size that its box has.
  if (property == "aspect-ratio" && absl::StartsWith(before, "auto ")) return true;
  // A length may be given in rem, wholly or in part.
  const Node& document = DocumentOf(pair.after);
  return &document != &pair.after &&
         GrowAtMostAs(Growths(before, after), GrowthsOf(pair, DocumentOf(pair.before), document, "font-size"));
}

}  // namespace retake::elements
