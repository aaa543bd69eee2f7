#include "replay/shake/reading.h"

#include <algorithm>
#include <regex>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "base/text.h"

namespace retake::shake {
namespace {

constexpr size_t kMaxQuoted = 80;

void Flatten(const Outline& outline, const std::string& path, Reading& reading) {
  for (const OutlineNode& node : outline) {
    if (node.role == OutlineNode::kRemark) continue;
    Statement& statement = reading.emplace_back(Statement{path, node.role, node.name, "", node.text});
    for (const std::string& state : node.states) {
      if (state != "active" && state != "focused") absl::StrAppend(&statement.states, " [", state, "]");
    }
    Flatten(node.children, absl::StrCat(path, node.role, " "), reading);
  }
}

Statement ShapeOf(Statement statement) {
  for (std::string* part : {&statement.name, &statement.text}) *part = WithoutNumbers(*part);
  return statement;
}

// The statements of `some` that `others` does not have as often.
Reading Beyond(const Reading& some, const Reading& others) {
  std::multiset<Statement> unmatched(others.begin(), others.end());
  Reading beyond;
  for (const Statement& statement : some) {
    if (!unmatched.extract(statement)) beyond.push_back(statement);
  }
  return beyond;
}

std::string Quoted(const Reading& statements) {
  std::string words;
  for (const Statement& statement : statements) {
    // The name of a row or a cell is made of what it holds.
    const std::string own = statement.words();
    if (!own.empty() && !absl::StrContains(words, own)) absl::StrAppend(&words, words.empty() ? "" : " ", own);
  }
  return words.empty() ? "" : absl::StrCat("\"", Shorten(words, kMaxQuoted), "\"");
}

std::string HolderOf(const Statement& statement) {
  if (!statement.name.empty() && !statement.text.empty())
    return absl::StrCat("the ", statement.role, " \"", Shorten(statement.name, kMaxQuoted), "\"");
  std::vector<std::string> roles = absl::StrSplit(statement.path + statement.role, ' ');
  const std::set<std::string> holders{"alert",   "dialog", "grid",  "heading", "list",
                                      "listbox", "status", "table", "tabpanel"};
  const auto holder =
      std::find_if(roles.rbegin(), roles.rend(), [&](const auto& role) { return holders.contains(role); });
  return holder == roles.rend() ? "the page" : "the " + *holder;
}

}  // namespace

std::string Statement::words() const { return text.empty() ? name : text; }

std::string Statement::line() const {
  return absl::StrCat(role, name.empty() ? "" : " \"" + name + "\"", states, text.empty() ? "" : ": " + text);
}

Reading ReadingOf(const Outline& outline) {
  Reading reading;
  Flatten(outline, "", reading);
  return reading;
}

std::string WithoutNumbers(const std::string& text) {
  std::vector<std::string> words = absl::StrSplit(text, ' ');
  std::ranges::replace_if(
      words, [](const std::string& word) { return std::ranges::any_of(word, absl::ascii_isdigit); }, "#");
  return absl::StrJoin(words, " ");
}

Contrast ContrastOf(const Reading& ordered, const Reading& shaken, const Reading& control) {
  // Of a statement that varies, the words without digits may still be compared. Failing that, nothing of its kind can.
  std::set<Statement> varying_shapes;
  std::set<std::pair<std::string, std::string>> varying_kinds;
  const Reading instead = Beyond(control, ordered);
  for (const Statement& statement : Beyond(ordered, control)) {
    if (std::ranges::count(instead, ShapeOf(statement), ShapeOf) > 0) {
      varying_shapes.insert(ShapeOf(statement));
    } else {
      varying_kinds.emplace(statement.path, statement.role);
    }
  }
  for (const Statement& statement : instead) {
    if (!varying_shapes.contains(ShapeOf(statement))) varying_kinds.emplace(statement.path, statement.role);
  }
  const auto steady = [&](const Reading& reading) {
    Reading kept;
    for (const Statement& statement : reading) {
      if (varying_kinds.contains({statement.path, statement.role})) continue;
      const bool varies = !varying_shapes.empty() && varying_shapes.contains(ShapeOf(statement));
      kept.push_back(varies ? ShapeOf(statement) : statement);
    }
    return kept;
  };
  const Reading expected = steady(ordered);
  const Reading found = steady(shaken);
  const auto [left, right] = std::ranges::mismatch(expected, found);
  if (left == expected.end() && right == found.end()) return {};

  Contrast contrast{Beyond(expected, found), Beyond(found, expected)};
  if (contrast.empty()) {
    // The control's order may vary too, as that of a shuffled list does.
    if (steady(control) != expected) return {};
    contrast = {Reading(left, expected.end()), Reading(right, found.end()), /*only_order=*/true};
  }
  const Statement& first = (contrast.missing.empty() ? contrast.unexpected : contrast.missing).front();
  contrast.place = absl::StrCat(first.path, first.role);
  if (left != expected.begin()) absl::StrAppend(&contrast.place, " after ", (left - 1)->role, " ", (left - 1)->name);
  return contrast;
}

std::string Contrast::Sentence() const {
  const std::string holder = HolderOf((unexpected.empty() ? missing : unexpected).front());
  if (only_order)
    return absl::StrCat(holder, " shows ", Quoted({unexpected.front()}), " before ", Quoted({missing.front()}));
  const std::string shown = Quoted(unexpected);
  const std::string wanted = Quoted(missing);
  if (shown == wanted) {
    const auto line_of = [](const Reading& side) {
      return side.empty() ? "nothing" : Shorten(side.front().line(), kMaxQuoted);
    };
    return absl::StrCat("the page has ", line_of(unexpected), ", not ", line_of(missing));
  }
  if (shown.empty()) return absl::StrCat(holder, " lacks ", wanted);
  return absl::StrCat(holder, " shows ", shown, wanted.empty() ? ", which it should not" : ", not " + wanted);
}

const Statement* SignOfLoading(const Reading& ordered, const Reading& failed) {
  static const std::regex kLoading(R"(^(loading|please wait)\b|^\w+ing\b.{0,40}(\.\.\.|…)$)", std::regex::icase);
  static const std::regex kTrouble(R"(fail|error|retry|reconnect|could ?n|unable|wrong|^\w*thing\b)",
                                   std::regex::icase);
  const auto is_sign = [&](const Statement& statement) {
    if (std::ranges::count(ordered, statement) > 0) return false;
    const std::string words = Shorten(statement.words(), 200);
    return (statement.role == "progressbar" && statement.text.empty()) ||
           absl::StrContains(statement.states, "[busy") ||
           (std::regex_search(words, kLoading) && !std::regex_search(words, kTrouble));
  };
  const auto found = std::ranges::find_if(failed, is_sign);
  return found == failed.end() ? nullptr : &*found;
}

}  // namespace retake::shake
