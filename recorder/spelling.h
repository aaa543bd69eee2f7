#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <absl/strings/string_view.h>

namespace retake {

// Finds a text, whichever of its characters are URL-encoded, JSON-escaped or HTML-escaped.
class Spelling {
 public:
  // `text` must not be empty.
  explicit Spelling(absl::string_view text);

  // The size of the longest start of `rest` that spells the text, or 0.
  size_t SizeAt(absl::string_view rest) const;
  bool OccursIn(absl::string_view other) const;

 private:
  // For each character, the ways to write it. The first is the plain one.
  std::vector<std::vector<std::string>> characters_;
};

// These look at what stands `before` and `after` a match.

// Whether the match is no part of a longer word or number.
bool IsWholeWord(absl::string_view before, absl::string_view after);
// Whether the match is all of a text, or all of a value in a query, a form, JSON or XML. A key is not a value.
bool IsWholeValue(absl::string_view before, absl::string_view after);

}  // namespace retake
