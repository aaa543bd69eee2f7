#include "check/explain/properties.h"

#include <algorithm>

#include <absl/strings/match.h>

namespace retake::elements {
namespace {

bool StartsWithAny(absl::string_view property, std::initializer_list<absl::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](absl::string_view prefix) { return absl::StartsWith(property, prefix); });
}

}  // namespace

bool IsPaintOnly(absl::string_view property) {
  return absl::EndsWith(property, "color") || absl::EndsWith(property, "shadow") ||
         absl::EndsWith(property, "filter") ||
         StartsWithAny(property, {"background", "opacity", "visibility", "text-decoration", "border-radius", "outline",
                                  "z-index", "clip-path", "mask", "mix-", "object-", "fill", "stroke"});
}

bool Spills(absl::string_view property) {
  return absl::EndsWith(property, "shadow") || StartsWithAny(property, {"outline", "filter", "list-"});
}

bool IsInheritable(absl::string_view property) {
  if (StartsWithAny(property, {"text-decoration", "text-overflow"})) return false;
  // A table hands its vertical-align down to its cells, and a common reset does so with box-sizing.
  return absl::EndsWith(property, "-spacing") ||
         StartsWithAny(property,
                       {"color",         "accent-", "caret-",        "visibility",     "border-collapse", "font-",
                        "line-",         "word-",   "tab-",          "direction",      "writing-",        "text-",
                        "-webkit-text-", "white-",  "overflow-wrap", "hyphens",        "list-",           "caption-",
                        "image-",        "fill",    "stroke",        "vertical-align", "box-sizing"});
}

}  // namespace retake::elements
