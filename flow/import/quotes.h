#pragma once

#include <optional>
#include <string>

#include <absl/strings/string_view.h>

namespace retake::import {

// The text in the single or double quotes that begin `source`, without its backslashes. `size` gets how much of
// `source` that is. Nothing if it begins otherwise, as a regular expression does, or if the quotes do not end.
inline std::optional<std::string> LeadingQuote(absl::string_view source, size_t* size = nullptr) {
  if (source.empty() || (source[0] != '"' && source[0] != '\'')) return std::nullopt;
  std::string text;
  for (size_t at = 1; at < source.size(); ++at) {
    if (source[at] == source[0]) {
      if (size != nullptr) *size = at + 1;
      return text;
    }
    if (source[at] == '\\' && at + 1 < source.size()) ++at;
    text += source[at];
  }
  return std::nullopt;
}

}  // namespace retake::import
