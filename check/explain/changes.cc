#include "check/explain/changes.h"

#include <algorithm>
#include <map>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "base/text.h"
#include "check/explain/properties.h"
#include "harness/network/url.h"

namespace retake::elements {
namespace {

constexpr size_t kMaxShown = 80;

// What to show of two values. Long ones start a word or two before they part.
std::pair<std::string, std::string> Excerpts(absl::string_view before, absl::string_view after) {
  constexpr size_t kContext = 12;
  const size_t common = std::ranges::mismatch(before, after).in1 - before.begin();
  size_t start = std::max(before.size(), after.size()) > kMaxShown && common > 2 * kContext ? common - kContext : 0;
  while (start > 0 && (before[start] & 0xC0) == 0x80) --start;
  if (const size_t space = before.rfind(' ', start); start > 0 && space < start && start - space < kContext)
    start = space + 1;
  const auto excerpt = [start](absl::string_view text) {
    return absl::StrCat(start > 0 ? "…" : "", Shorten(text.substr(start), kMaxShown));
  };
  return {excerpt(before), excerpt(after)};
}

std::string Arrow(absl::string_view name, absl::string_view before, absl::string_view after) {
  const auto [from, to] = Excerpts(before, after);
  return absl::StrCat(name, " ", from, " → ", to);
}

std::string TextArrow(absl::string_view name, absl::string_view before, absl::string_view after) {
  const auto [from, to] = Excerpts(before, after);
  return absl::StrCat(name, " ", Quote(from), " → ", Quote(to));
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

bool DifferInPortAlone(const std::string& before, const std::string& after) {
  return WithoutLoopbackPorts(before) == WithoutLoopbackPorts(after);
}

void AddText(const v1::MappedElement& before, const v1::MappedElement& after, std::vector<ElementChange>& changes) {
  if (before.text() == after.text()) return;
  const bool whole =
      !before.whole_text().empty() && !after.whole_text().empty() && before.whole_text() != after.whole_text();
  changes.push_back({.text = whole ? TextArrow("text", before.whole_text(), after.whole_text())
                                   : TextArrow("text", before.text(), after.text()),
                     .affects_layout = true,
                     .only_port = DifferInPortAlone(before.text(), after.text())});
}

void AddStates(const ElementPair& pair, std::vector<ElementChange>& changes) {
  ValueChanges states;
  for (const v1::ElementAttribute& attribute : pair.before.element->attributes())
    states[attribute.name()].first = attribute.value();
  for (const v1::ElementAttribute& attribute : pair.after.element->attributes())
    states[attribute.name()].second = attribute.value();
  // An image's file is named only where its address does not say that it changed.
  const auto& [old_file, new_file] = states["file"];
  if (old_file.empty() || new_file.empty() || states["src"].first != states["src"].second) states.erase("file");
  for (const auto& [name, values] : states) {
    if (values.first == values.second) continue;
    changes.push_back({.text = TextArrow(name, values.first, values.second),
                       .affects_layout = true,
                       .tentative = name == "scroll",
                       .only_port = name == "value" && DifferInPortAlone(values.first, values.second)});
  }
}

void AddStyles(const ElementPair& pair, std::vector<ElementChange>& changes) {
  // By whether they are tentative.
  std::map<bool, ValueChanges> groups;
  for (const std::string& property : pair.actual.properties()) {
    const absl::string_view before = pair.OldValue(property);
    const absl::string_view after = pair.NewValue(property);
    if (before == after || before.empty() || after.empty() || FollowsFromAnother(pair, property)) continue;
    groups[MayFollowFromAnother(pair, property)][property] = {std::string(before), std::string(after)};
  }
  for (auto& [tentative, styles] : groups) {
    for (const char* shorthand : {"border", "margin", "padding"}) FoldSides(pair, shorthand, styles);
    for (const auto& [property, values] : styles) {
      changes.push_back(
          {Arrow(property, values.first, values.second), !IsPaintOnly(property), Spills(property), tentative});
    }
  }
}

}  // namespace

std::string Quote(absl::string_view text) {
  return absl::StrCat("\"", absl::StrReplaceAll(text, {{"\"", "\\\""}, {"\n", "\\n"}, {"\t", "\\t"}}), "\"");
}

std::vector<ElementChange> ListChanges(const ElementPair& pair) {
  std::vector<ElementChange> changes;
  AddText(*pair.before.element, *pair.after.element, changes);
  AddStates(pair, changes);
  AddStyles(pair, changes);
  return changes;
}

}  // namespace retake::elements
