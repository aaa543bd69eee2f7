#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/status.h"

namespace retake::yaml {

// A value in a YAML file. A scalar stays the text that was written, so `007` and `no` mean what their reader needs.
struct Node {
  enum class Kind { kNull, kScalar, kList, kMap };

  Kind kind = Kind::kNull;
  std::string text;
  // A list's items, or a map's entries in the order written.
  std::vector<Node> children;
  // The key under which it was written, or under which its list was.
  std::string key;
  std::shared_ptr<const std::filesystem::path> file;
  // From 1. For an entry of a map, that of its key.
  int line = 1;
  // A scalar that is text whatever it looks like, as one in quotes is.
  bool quoted = false;
  // For the value of a variable, the file that gave it, from which a path in it starts.
  std::shared_ptr<const std::filesystem::path> given_in;

  bool is_null() const { return kind == Kind::kNull; }
  bool is_scalar() const { return kind == Kind::kScalar; }
  bool is_list() const { return kind == Kind::kList; }
  bool is_map() const { return kind == Kind::kMap; }

  // Whether its key is `name`, as Fold sees them.
  bool Is(absl::string_view name) const;
  // The entry of a map for which Is(name) holds, or null.
  const Node* Find(absl::string_view name) const;
  // A list's items. Null has none, and any other value is a list of one.
  std::vector<const Node*> Items() const;

  // Such as "cart.yaml:12".
  std::string Place() const;
  // INVALID_ARGUMENT, worded as "file:line: message".
  absl::Status Error(absl::string_view message) const;
  // Such as `flow.yaml:3: click: expected a point such as 450,300, not "450"`.
  absl::Status Expected(absl::string_view what) const;
  // Says that `word` is none of `known`, and suggests the nearest.
  absl::Status Unknown(absl::string_view noun, absl::string_view word, const std::vector<std::string>& known) const;
};

// A name without what people vary in it: "scroll_down", "Scroll Down" and "scrollDown" fold alike.
std::string Fold(absl::string_view name);

// Of a tree in memory. Aliases, variables and includes can make it far larger than its file.
inline constexpr size_t kMaxWeight = size_t{256} << 20;

// The bytes that a tree takes, if it lies `depth` deep in another. Past kMaxWeight if that is too deep.
size_t Weight(const Node& node, size_t depth = 0);

// Parses one document of YAML or JSON. Aliases and merge keys are expanded, and a repeated key is an error.
absl::StatusOr<Node> Parse(absl::string_view text, const std::filesystem::path& file);

}  // namespace retake::yaml
