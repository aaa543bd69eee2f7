#include "replay/diff/element_changes.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>

#include "base/text.h"

namespace retake::diff {
namespace {

constexpr size_t kMaxShown = 80;

bool StartsWithAny(absl::string_view property, std::initializer_list<absl::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](absl::string_view prefix) { return absl::StartsWith(property, prefix); });
}

bool IsInherited(absl::string_view property) {
  return StartsWithAny(
      property, {"color", "font", "line-height", "letter-", "word-", "text-align", "text-transform", "text-shadow",
                 "white-space", "visibility", "direction", "list-style", "accent-color", "fill", "stroke"});
}

bool IsPaintOnly(absl::string_view property) {
  return absl::EndsWith(property, "color") || absl::EndsWith(property, "shadow") ||
         absl::EndsWith(property, "filter") ||
         StartsWithAny(property, {"background", "opacity", "visibility", "text-decoration", "border-radius", "outline",
                                  "z-index", "clip-path", "object-fit", "fill", "stroke"});
}

std::string Arrow(absl::string_view name, absl::string_view before, absl::string_view after) {
  return absl::StrCat(name, " ", Shorten(before, kMaxShown), " → ", Shorten(after, kMaxShown));
}

// Quotes two texts. Long ones start a word or two before they part.
std::string TextArrow(absl::string_view name, absl::string_view before, absl::string_view after) {
  constexpr size_t kContext = 12;
  const size_t common = std::ranges::mismatch(before, after).in1 - before.begin();
  size_t start = std::max(before.size(), after.size()) > kMaxShown && common > 2 * kContext ? common - kContext : 0;
  while (start > 0 && (before[start] & 0xC0) == 0x80) --start;
  if (const size_t space = before.rfind(' ', start); start > 0 && space < start && start - space < kContext)
    start = space + 1;
  const auto quote = [start](absl::string_view text) {
    return absl::StrCat(start > 0 ? "\"…" : "\"", Shorten(text.substr(start), kMaxShown), "\"");
  };
  return absl::StrCat(name, " ", quote(before), " → ", quote(after));
}

// By how much a length in pixels grew. NaN if either is not one.
double Growth(absl::string_view before, absl::string_view after) {
  double from = 0;
  double to = 0;
  const bool lengths = absl::ConsumeSuffix(&before, "px") && absl::ConsumeSuffix(&after, "px") &&
                       absl::SimpleAtod(before, &from) && absl::SimpleAtod(after, &to) && from != 0;
  return lengths ? to / from : std::nan("");
}

bool FollowsFromAnother(const ElementTree& expected, const ElementTree& actual, const ElementPair& pair,
                        absl::string_view property) {
  const absl::string_view before = expected.Value(pair.before, property);
  const absl::string_view after = actual.Value(pair.after, property);
  if (pair.predecessor != nullptr && expected.Value(*pair.predecessor, property) == after) return true;
  if (IsInherited(property) && expected.Value(*pair.before.parent, property) == before &&
      actual.Value(*pair.after.parent, property) == after) {
    return true;
  }
  if (property != "color" && absl::StrReplaceAll(before, {{expected.Value(pair.before, "color"),
                                                           actual.Value(pair.after, "color")}}) == after) {
    return true;
  }
  const bool own_font = property != "font-size";
  const double font_growth = Growth(expected.Value(own_font ? pair.before : *pair.before.parent, "font-size"),
                                    actual.Value(own_font ? pair.after : *pair.after.parent, "font-size"));
  return std::abs(Growth(before, after) - font_growth) < 0.001;
}

using ValueChanges = std::map<std::string, std::pair<absl::string_view, absl::string_view>>;

// Where all four sides changed alike, "margin" says it once.
void FoldSides(const std::string& shorthand, ValueChanges& changes) {
  const auto top = changes.find(shorthand + "-top");
  if (top == changes.end()) return;
  const auto values = top->second;
  const std::vector<std::string> sides = {top->first, shorthand + "-right", shorthand + "-bottom", shorthand + "-left"};
  if (!std::ranges::all_of(sides,
                           [&](const std::string& side) { return changes.contains(side) && changes[side] == values; }))
    return;
  for (const std::string& side : sides) changes.erase(side);
  changes[shorthand] = values;
}

}  // namespace

std::vector<ElementChange> ListChanges(const ElementTree& expected, const ElementTree& actual, const ElementPair& pair,
                                       const google::protobuf::RepeatedPtrField<std::string>& properties) {
  std::vector<ElementChange> changes;
  const v1::MappedElement& old_element = *pair.before.element;
  const v1::MappedElement& new_element = *pair.after.element;
  if (old_element.text() != new_element.text())
    changes.push_back({TextArrow("text", old_element.text(), new_element.text()), true});

  ValueChanges states;
  for (const v1::ElementAttribute& attribute : old_element.attributes())
    states[attribute.name()].first = attribute.value();
  for (const v1::ElementAttribute& attribute : new_element.attributes())
    states[attribute.name()].second = attribute.value();
  for (const auto& [name, values] : states) {
    if (values.first != values.second) changes.push_back({TextArrow(name, values.first, values.second), true});
  }

  ValueChanges styles;
  for (const std::string& property : properties) {
    const std::pair values(expected.Value(pair.before, property), actual.Value(pair.after, property));
    if (values.first == values.second || values.first.empty() || values.second.empty()) continue;
    if (!FollowsFromAnother(expected, actual, pair, property)) styles[property] = values;
  }
  for (const char* shorthand : {"border", "margin", "padding"}) FoldSides(shorthand, styles);
  for (const auto& [property, values] : styles) {
    const bool spills = absl::EndsWith(property, "shadow") || StartsWithAny(property, {"outline", "filter"});
    changes.push_back({Arrow(property, values.first, values.second), !IsPaintOnly(property), spills});
  }
  return changes;
}

}  // namespace retake::diff
