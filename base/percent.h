#pragma once

#include <string>

#include <absl/strings/string_view.h>
#include <boost/url/pct_string_view.hpp>

namespace retake {

// Undoes percent-encoding. A text in which some "%" begins no escape is returned as it is.
inline std::string PercentDecoded(absl::string_view text) {
  const auto encoded = boost::urls::make_pct_string_view({text.data(), text.size()});
  return encoded ? encoded->decode() : std::string(text);
}

}  // namespace retake
