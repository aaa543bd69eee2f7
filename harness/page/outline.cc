#include "harness/page/outline.h"

#include <algorithm>
#include <clocale>
#include <cwctype>
#include <span>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "base/json.h"
#include "base/text.h"

namespace retake {
namespace {

using Siblings = std::span<const OutlineNode>;

// Comparing two longer lists line by line would be slow, and the changes of no use.
constexpr size_t kMaxComparedPairs = 250'000;
constexpr size_t kMaxSummary = 40;

bool EndsPlainScalar(absl::string_view text) { return absl::StrContains(text, ": ") || absl::StrContains(text, " #"); }

std::string YamlValue(const std::string& text) {
  const bool is_plain = !absl::StrContains("-?:,[]{}#&*!|>'\"%@` ", text.front()) &&
                        !absl::StrContains(": ", text.back()) && !EndsPlainScalar(text) &&
                        std::ranges::none_of(text, absl::ascii_iscntrl);
  return is_plain ? text : SerializeJson(boost::json::string(text));
}

std::string LineOf(const OutlineNode& node) {
  if (node.role == OutlineNode::kRemark) return "# " + node.text;
  std::string key = node.mark.empty() ? node.role : absl::StrCat("<", node.mark, "> ", node.role);
  if (!node.name.empty()) absl::StrAppend(&key, " ", SerializeJson(boost::json::string(node.name)));
  for (const std::string& state : node.states) absl::StrAppend(&key, " [", state, "]");
  if (!node.ref.empty()) absl::StrAppend(&key, " [ref=", node.ref, "]");
  if (EndsPlainScalar(key)) key = absl::StrCat("'", absl::StrReplaceAll(key, {{"'", "''"}}), "'");
  if (!node.children.empty()) return absl::StrCat("- ", key, ":");
  return absl::StrCat("- ", key, node.text.empty() ? "" : ": " + YamlValue(node.text));
}

void AddLines(const Outline& outline, const std::string& indent, std::vector<std::string>& lines) {
  for (const OutlineNode& node : outline) {
    lines.push_back(absl::StrCat(indent, LineOf(node), "\n"));
    if (node.children.empty()) continue;
    if (!node.text.empty()) lines.push_back(absl::StrCat(indent, "  - text: ", YamlValue(node.text), "\n"));
    AddLines(node.children, indent + "  ", lines);
  }
}

std::u32string LowerCase(absl::string_view text) {
  static auto* const kUnicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  std::u32string lower;
  for (const Character& character : Characters(text))
    lower += static_cast<char32_t>(kUnicode == nullptr ? std::towlower(character.code)
                                                       : towlower_l(character.code, kUnicode));
  return lower;
}

bool IsItem(const OutlineNode& node) { return node.role == "row" || node.role == "listitem"; }

void AddWords(const OutlineNode& node, std::string& words) {
  if (words.size() > kMaxSummary || node.role == OutlineNode::kRemark) return;
  for (const std::string* part : {&node.name, &node.text}) {
    if (!part->empty()) absl::StrAppend(&words, words.empty() ? "" : " ", *part);
  }
  for (const OutlineNode& child : node.children) AddWords(child, words);
}

// A node without what it holds. If `must_be_known` and it has no name, its first words stand in for one.
OutlineNode Head(const OutlineNode& node, bool must_be_known) {
  OutlineNode head{.role = node.role, .name = node.name, .states = node.states, .ref = node.ref, .text = node.text};
  if (must_be_known && head.name.empty() && head.text.empty()) {
    AddWords(node, head.name);
    head.name = Shorten(head.name, kMaxSummary);
  }
  return head;
}

bool AreSameElement(const OutlineNode& before, const OutlineNode& after) {
  if (before.role == OutlineNode::kRemark && after.role == OutlineNode::kRemark)
    return before.text.substr(before.text.rfind(' ') + 1) == after.text.substr(after.text.rfind(' ') + 1);
  return before.role == after.role && before.ref == after.ref;
}

void AddGone(Siblings gone, Outline& changes) {
  for (const OutlineNode& node : gone) {
    if (node.role == OutlineNode::kRemark) continue;
    OutlineNode& head = changes.emplace_back(Head(node, /*must_be_known=*/true));
    head.text = Shorten(head.text, kMaxSummary);
    head.mark = "gone";
  }
}

// Adds the changes between two runs of siblings that have no equal node.
void AddUnequal(Siblings before, Siblings after, Outline& changes) {
  for (const OutlineNode& node : after) {
    const auto old = std::ranges::find_if(before, [&](const OutlineNode& one) { return AreSameElement(one, node); });
    if (old == before.end()) {
      changes.emplace_back(node).mark = "new";
      continue;
    }
    AddGone({before.begin(), old}, changes);
    before = {old + 1, before.end()};
    OutlineNode& head = changes.emplace_back(Head(node, IsItem(node)));
    if (Head(*old, false) != Head(node, false)) head.mark = "changed";
    // A text that has moved onto the node's own line is not gone.
    if (!node.children.empty() || node.text.empty()) head.children = OutlineChanges(old->children, node.children);
    if (head.mark.empty() && head.children.empty()) changes.pop_back();
  }
  AddGone(before, changes);
}

}  // namespace

std::string OutlineText(const Outline& outline, size_t limit) {
  std::vector<std::string> lines;
  AddLines(outline, "", lines);
  std::string text;
  for (size_t index = 0; index < lines.size(); ++index) {
    if (text.size() + lines[index].size() > limit) {
      return absl::StrCat(text, "# ", CountOf(lines.size() - index, "more line"),
                          " left out: search the outline, or ask for one element's\n");
    }
    text += lines[index];
  }
  return text;
}

Outline SearchOutline(const Outline& outline, absl::string_view words) {
  Outline found;
  for (const OutlineNode& node : outline) {
    const std::string line = absl::StrCat(node.role == "text" ? "" : node.role, " \"", node.name, "\" ", node.text);
    if (LowerCase(line).find(LowerCase(words)) != std::u32string::npos) {
      found.push_back(node);
    } else if (Outline inner = SearchOutline(node.children, words); !inner.empty()) {
      const bool holds_items = std::ranges::any_of(
          node.children, [](const OutlineNode& child) { return std::ranges::any_of(child.children, IsItem); });
      found.push_back(Head(node, /*must_be_known=*/false));
      found.back().children = IsItem(node) && !holds_items ? node.children : inner;
    }
  }
  return found;
}

Outline OutlineChanges(const Outline& before, const Outline& after) {
  Outline changes;
  if (before.size() * after.size() > kMaxComparedPairs) {
    if (before != after) AddUnequal(before, after, changes);
    return changes;
  }
  // The size of the longest common subsequence of what follows each pair of places.
  std::vector common(before.size() + 1, std::vector<int>(after.size() + 1));
  for (size_t i = before.size(); i-- > 0;) {
    for (size_t j = after.size(); j-- > 0;)
      common[i][j] = before[i] == after[j] ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
  }
  size_t from_i = 0;
  size_t from_j = 0;
  for (size_t i = 0, j = 0; i < before.size() && j < after.size();) {
    if (before[i] == after[j]) {
      AddUnequal(Siblings(before).subspan(from_i, i - from_i), Siblings(after).subspan(from_j, j - from_j), changes);
      from_i = ++i;
      from_j = ++j;
    } else {
      ++(common[i + 1][j] >= common[i][j + 1] ? i : j);
    }
  }
  AddUnequal(Siblings(before).subspan(from_i), Siblings(after).subspan(from_j), changes);
  return changes;
}

}  // namespace retake
