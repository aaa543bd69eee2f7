#include "flow/variables.h"

#include <algorithm>
#include <memory>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "recorder/describe.h"

namespace retake::yaml {
namespace {

constexpr absl::string_view kVariableStart = "${{";
constexpr absl::string_view kVariableEnd = "}}";

bool IsVariableName(absl::string_view name) {
  return !name.empty() &&
         std::ranges::all_of(name, [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '-'; });
}

// A mistake in the value then names the place that uses it.
void Become(Node& user, Node value) {
  if (!value.given_in) value.given_in = value.file;
  value.key = user.key;
  value.file = user.file;
  value.line = user.line;
  user = std::move(value);
}

}  // namespace

absl::Status TakeRoom(size_t weight, const Node& node, size_t& room) {
  if (weight > room) return node.Error(absl::StrCat("the flow expands past the limit of ", FormatBytes(kMaxWeight)));
  room -= weight;
  return absl::OkStatus();
}

absl::Status Variables::Define(const Node& map) {
  if (!map.is_map() && !map.is_null()) return map.Expected("a map of names and values");
  for (const Node& entry : map.children) {
    if (!IsVariableName(entry.key))
      return entry.Error(absl::StrCat(Quote(entry.key), " cannot name a variable; use letters, digits, _ and -"));
    if (entry.is_null()) return entry.Expected("a value, which may be \"\"");
    values_[entry.key] = entry;
  }
  return absl::OkStatus();
}

void Variables::Give(const GivenVariables& given) {
  for (const auto& [name, text] : given) {
    const auto value = values_.find(name);
    if (value == values_.end()) continue;
    value->second.kind = Node::Kind::kScalar;
    value->second.text = text;
    value->second.children.clear();
    // A path on the command line starts from the working folder.
    value->second.given_in = std::make_shared<const std::filesystem::path>();
  }
}

absl::Status Variables::Substitute(Node& tree, size_t& room) const {
  if (tree.is_scalar()) return SubstituteInScalar(tree, room);
  for (Node& child : tree.children) RETURN_IF_ERROR(Substitute(child, room));
  return absl::OkStatus();
}

std::set<std::string> Variables::names() const {
  std::set<std::string> names;
  for (const auto& [name, value] : values_) names.insert(name);
  return names;
}

absl::StatusOr<const Node*> Variables::Find(const Node& user, absl::string_view name) const {
  if (const auto value = values_.find(std::string(name)); value != values_.end()) return &value->second;
  if (!IsVariableName(name))
    return user.Error(absl::StrCat(Quote(name), " is not a variable's name; to keep ${{ as text, write $${{"));
  const std::set<std::string> known = names();
  return user.Unknown("variable", name, {known.begin(), known.end()});
}

absl::Status Variables::SubstituteInScalar(Node& scalar, size_t& room) const {
  absl::string_view rest = scalar.text;
  std::string text;
  for (size_t start = rest.find(kVariableStart); start != rest.npos; start = rest.find(kVariableStart)) {
    const bool escaped = start > 0 && rest[start - 1] == '$';
    absl::StrAppend(&text, rest.substr(0, start), escaped ? "{{" : "");
    rest.remove_prefix(start + kVariableStart.size());
    if (escaped) continue;
    const size_t end = rest.find(kVariableEnd);
    if (end == rest.npos) return scalar.Error("${{ lacks its }}; to keep it as text, write $${{");
    ASSIGN_OR_RETURN(const Node* value, Find(scalar, absl::StripAsciiWhitespace(rest.substr(0, end))));
    RETURN_IF_ERROR(TakeRoom(Weight(*value), scalar, room));
    if (kVariableStart.size() + end + kVariableEnd.size() == scalar.text.size()) {
      Become(scalar, *value);
      return absl::OkStatus();
    }
    if (!value->is_scalar())
      return scalar.Error(absl::StrCat(value->key, " is a list or a map, so it cannot be a part of a text"));
    text += value->text;
    rest.remove_prefix(end + kVariableEnd.size());
  }
  scalar.text = absl::StrCat(text, rest);
  return absl::OkStatus();
}

}  // namespace retake::yaml
