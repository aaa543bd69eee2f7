#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/json.h"

namespace retake::import {

inline constexpr size_t kMaxJsonDepth = 500;

// A JSON value and its place in the file, such as "messages[3].content" or "line 7, output[0]".
struct Located {
  Json json;
  std::string place;

  Located operator[](absl::string_view key) const;
  std::vector<Located> items() const;
};

struct JsonDocuments {
  // At least one.
  std::vector<Located> documents;
  // Where a last document begins that was cut short, as when its writer died. Empty if there is none.
  std::string torn_place;
};

// Reads one object or array, or several in a row, as in JSON Lines. An error names the line.
absl::StatusOr<JsonDocuments> ReadJsonDocuments(absl::string_view text);

// The entries of a file that is an array, or JSON Lines, or an object with the array under `key`.
std::vector<Located> RowsOf(const std::vector<Located>& documents, absl::string_view key = "");

// The first of these members that is present and not null.
Json FirstOf(const Json& object, std::initializer_list<absl::string_view> keys);

}  // namespace retake::import
