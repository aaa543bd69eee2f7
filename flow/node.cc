#include "flow/node.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/text.h"
#include "recorder/describe.h"

namespace retake::yaml {
namespace {

size_t EditDistance(absl::string_view a, absl::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

}  // namespace

std::string Fold(absl::string_view name) {
  std::string folded = absl::AsciiStrToLower(name);
  std::erase_if(folded, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return folded;
}

bool Node::Is(absl::string_view name) const { return Fold(key) == Fold(name); }

const Node* Node::Find(absl::string_view name) const {
  const auto entry = std::ranges::find_if(children, [&](const Node& child) { return child.Is(name); });
  return is_map() && entry != children.end() ? &*entry : nullptr;
}

std::vector<const Node*> Node::Items() const {
  if (!is_list() && !is_null()) return {this};
  std::vector<const Node*> items;
  items.reserve(children.size());
  for (const Node& child : children) items.push_back(&child);
  return items;
}

std::string Node::Place() const { return absl::StrCat(file->string(), ":", line); }

absl::Status Node::Error(absl::string_view message) const {
  return absl::InvalidArgumentError(absl::StrCat(Place(), ": ", message));
}

absl::Status Node::Expected(absl::string_view what) const {
  std::string found = is_scalar() ? absl::StrCat("not ", Quote(text)) : is_list() ? "not this list" : "not this map";
  if (is_null()) {
    found = text.empty() ? "but found nothing (a value that begins with # needs quotes)"
                         : absl::StrCat("but ", text, " means nothing in YAML unless it is in quotes");
  }
  return Error(absl::StrCat(Shorten(key, 60), key.empty() ? "" : ": ", "expected ", what, ", ", found));
}

absl::Status Node::Unknown(absl::string_view noun, absl::string_view word,
                           const std::vector<std::string>& known) const {
  const std::string folded = Fold(word.substr(0, 60));
  const auto distance = [&](const std::string& name) { return EditDistance(folded, Fold(name)); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  std::string advice = known.empty() ? "there is none" : absl::StrCat("use one of ", absl::StrJoin(known, ", "));
  if (nearest != known.end() && distance(*nearest) <= std::min<size_t>(2, folded.size() / 2)) {
    advice = absl::StrCat("did you mean ", *nearest, "?");
  }
  return Error(absl::StrCat("unknown ", noun, " ", Quote(word), "; ", advice));
}

}  // namespace retake::yaml
