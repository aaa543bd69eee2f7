// The values that Playwright passes to a script, which its protocol wraps as {"n": 1} or {"a": [...]}.

#include <algorithm>
#include <string>
#include <vector>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "flow/import/playwright_calls.h"

namespace retake::import {

absl::StatusOr<std::string> PlaywrightValue(const Json& value) {
  const auto literal = [](const Json& json) { return SerializeJson(json.value()); };
  if (const Json plain = FirstOf(value, {"n", "b", "s"}); plain.exists()) return literal(plain);
  const auto words = {"null", "undefined", "NaN", "Infinity", "-Infinity", "-0"};
  if (std::ranges::count(words, value["v"].view()) > 0) return value["v"].text();
  if (value["d"].exists()) return absl::StrCat("new Date(", literal(value["d"]), ")");
  if (value["u"].exists()) return absl::StrCat("new URL(", literal(value["u"]), ")");
  if (value["bi"].exists()) return absl::StrCat("BigInt(", literal(value["bi"]), ")");
  if (value["r"].exists())
    return absl::StrCat("new RegExp(", literal(value["r"]["p"]), ", ", literal(value["r"]["f"]), ")");
  const bool is_object = value["o"].exists();
  if (!is_object && !value["a"].exists())
    return absl::InvalidArgumentError("its argument holds a handle or binary data");
  std::vector<std::string> parts;
  for (const Json& part : value[is_object ? "o" : "a"].items()) {
    ASSIGN_OR_RETURN(const std::string text, PlaywrightValue(is_object ? part["v"] : part));
    parts.push_back(is_object ? absl::StrCat(literal(part["k"]), ": ", text) : text);
  }
  return absl::StrCat(is_object ? "{" : "[", absl::StrJoin(parts, ", "), is_object ? "}" : "]");
}

}  // namespace retake::import
