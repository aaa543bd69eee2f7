#pragma once

// Values as YAML that fits on one line: the reverse of values.h and fields.h.

#include <string>
#include <utility>
#include <vector>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "flow/fields.h"

namespace retake::yaml {

// Keys with their values, which are YAML already.
using Entries = std::vector<std::pair<std::string, std::string>>;

// Escapes what YAML forbids or takes for a line break: control characters, and a few beyond ASCII.
std::string EscapeSpecials(absl::string_view text);

// Plain where every reader of YAML takes it for this text, inside braces too. Otherwise in double quotes.
std::string Scalar(absl::string_view text);

std::string Number(double number);
std::string Braces(const Entries& entries);

template <typename Items, typename Format>
std::string Brackets(const Items& items, Format format) {
  const auto append = [&](std::string* out, const auto& item) { *out += format(item); };
  return absl::StrCat("[", absl::StrJoin(items, ", ", append), "]");
}

std::string MessageValue(const Message& message);

// The fields that are set. Those of a target, and of a launch's settings, stand among their owner's.
Entries EntriesOf(const Message& message);

}  // namespace retake::yaml
