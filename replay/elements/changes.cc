#include "replay/elements/changes.h"

#include <algorithm>
#include <map>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/text.h"

namespace retake::elements {
namespace {

constexpr size_t kMaxShown = 80;

bool StartsWithAny(absl::string_view property, std::initializer_list<absl::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](absl::string_view prefix) { return absl::StartsWith(property, prefix); });
}

bool IsPaintOnly(absl::string_view property) {
  return absl::EndsWith(property, "color") || absl::EndsWith(property, "shadow") ||
         absl::EndsWith(property, "filter") ||
         StartsWithAny(property, {"background", "opacity", "visibility", "text-decoration", "border-radius", "outline",
                                  "z-index", "clip-path", "mask", "mix-", "object-", "fill", "stroke"});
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

using ValueChanges = std::map<std::string, std::pair<std::string, std::string>>;

// The values of four sides, from the top, as a shorthand gives them.
std::string JoinSides(std::vector<absl::string_view> sides) {
  while (sides.size() > 1 && sides.back() == sides[sides.size() == 4 ? 1 : 0]) sides.pop_back();
  return absl::StrJoin(sides, " ");
}

// Where several sides changed, "margin" says it once. A border has a shorthand only for four like sides.
void FoldSides(const ElementPair& pair, const std::string& shorthand, ValueChanges& changes) {
  std::vector<std::string> sides;
  std::vector<absl::string_view> before;
  std::vector<absl::string_view> after;
  for (const char* side : {"-top", "-right", "-bottom", "-left"}) {
    sides.push_back(shorthand + side);
    before.push_back(pair.OldValue(sides.back()));
    after.push_back(pair.NewValue(sides.back()));
  }
  const std::pair joined(JoinSides(before), JoinSides(after));
  if (std::ranges::count_if(sides, [&](const std::string& side) { return changes.contains(side); }) < 2) return;
  if (shorthand == "border" && (joined.first != before[0] || joined.second != after[0])) return;
  for (const std::string& side : sides) changes.erase(side);
  changes[shorthand] = joined;
}

void AddStates(const ElementPair& pair, std::vector<ElementChange>& changes) {
  ValueChanges states;
  for (const v1::ElementAttribute& attribute : pair.before.element->attributes())
    states[attribute.name()].first = attribute.value();
  for (const v1::ElementAttribute& attribute : pair.after.element->attributes())
    states[attribute.name()].second = attribute.value();
  for (const auto& [name, values] : states) {
    if (values.first == values.second) continue;
    changes.push_back(
        {.text = TextArrow(name, values.first, values.second), .affects_layout = true, .tentative = name == "scroll"});
  }
}

void AddStyles(const ElementPair& pair, bool tentative, std::vector<ElementChange>& changes) {
  ValueChanges styles;
  for (const std::string& property : pair.actual.properties()) {
    const absl::string_view before = pair.OldValue(property);
    const absl::string_view after = pair.NewValue(property);
    if (before == after || before.empty() || after.empty() || FollowsFromAnother(pair, property)) continue;
    if (MayFollowFromAnother(pair, property) == tentative) styles[property] = {std::string(before), std::string(after)};
  }
  for (const char* shorthand : {"border", "margin", "padding"}) FoldSides(pair, shorthand, styles);
  for (const auto& [property, values] : styles) {
    const bool spills = absl::EndsWith(property, "shadow") || StartsWithAny(property, {"outline", "filter", "list-"});
    changes.push_back({Arrow(property, values.first, values.second), !IsPaintOnly(property), spills, tentative});
  }
}

}  // namespace

std::vector<ElementChange> ListChanges(const ElementPair& pair) {
  std::vector<ElementChange> changes;
  const std::string& old_text = pair.before.element->text();
  const std::string& new_text = pair.after.element->text();
  if (old_text != new_text) changes.push_back({TextArrow("text", old_text, new_text), true});
  AddStates(pair, changes);
  for (const bool tentative : {false, true}) AddStyles(pair, tentative, changes);
  return changes;
}

}  // namespace retake::elements
