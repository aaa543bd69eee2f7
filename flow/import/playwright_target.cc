#include <algorithm>
#include <optional>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "base/text.h"
#include "flow/import/playwright_calls.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

// The text in the quotes that begin `source`. Nothing for a regular expression.
std::optional<std::string> LeadingQuote(absl::string_view source) {
  if (!absl::StartsWith(source, "\"") && !absl::StartsWith(source, "'")) return std::nullopt;
  std::string text;
  for (size_t at = 1; at < source.size(); ++at) {
    if (source[at] == source[0]) return text;
    if (source[at] == '\\' && at + 1 < source.size()) ++at;
    text += source[at];
  }
  return std::nullopt;
}

// The CSS that means the same as one part of a selector.
std::optional<std::string> AsCss(absl::string_view part) {
  if (absl::ConsumePrefix(&part, "internal:testid=[") || absl::ConsumePrefix(&part, "internal:attr=[")) {
    const size_t equals = part.find('=');
    const std::optional<std::string> value = LeadingQuote(part.substr(equals + 1));
    if (!value) return std::nullopt;
    std::string exact = make::AttributeSelector(part.substr(0, equals), *value);
    if (!absl::EndsWith(part, "i]") || exact[0] != '[') return exact;
    return absl::StrCat(exact.substr(0, equals + 1), "*", absl::StripSuffix(exact.substr(equals + 1), "]"), " i]");
  }
  for (const absl::string_view name : {"id", "data-testid", "data-test-id", "data-test"}) {
    if (absl::ConsumePrefix(&part, absl::StrCat(name, "=")))
      return make::AttributeSelector(name, LeadingQuote(part).value_or(std::string(part)));
  }
  absl::ConsumePrefix(&part, "css=");
  const bool names_engine = part.find('=') < part.find_first_of("[(");
  const auto own_syntax = {":has-text(", ":text(",    ":text-is(",  ":text-matches(", ":visible", ":nth-match(",
                           ":near(",     ":left-of(", ":right-of(", ":above(",        ":below("};
  const bool is_xpath_or_text = part.empty() || absl::StrContains("/(\"'", part[0]) || absl::StartsWith(part, "..");
  if (names_engine || is_xpath_or_text ||
      std::ranges::any_of(own_syntax, [&](const char* syntax) { return absl::StrContains(part, syntax); })) {
    return std::nullopt;
  }
  return std::string(part);
}

// The words by which one part of a selector finds its element.
std::optional<std::string> AsWords(absl::string_view part) {
  for (const absl::string_view marker :
       {"internal:text=", "internal:label=", "internal:has-text=", "[name=", ":has-text(", ":text(", ":text-is("}) {
    if (const size_t at = part.find(marker); at != absl::string_view::npos)
      return LeadingQuote(part.substr(at + marker.size()));
  }
  if (absl::ConsumePrefix(&part, "text=") && !absl::StartsWith(part, "/"))
    return LeadingQuote(part).value_or(std::string(part));
  return LeadingQuote(part);
}

// The id in a log line such as `locator resolved to <button id="buy">Buy</button>`.
std::optional<std::string> LoggedId(absl::string_view log) {
  absl::string_view tag = absl::ClippedSubstr(log, log.rfind("locator resolved to "));
  tag = tag.substr(0, tag.find('>'));
  const size_t at = tag.find(" id=");
  const std::optional<std::string> id = at == absl::string_view::npos ? std::nullopt : LeadingQuote(tag.substr(at + 4));
  return id && !absl::EndsWith(*id, "…") ? id : std::nullopt;
}

}  // namespace

absl::StatusOr<v1::Target> PlaywrightTarget(absl::string_view selector, const PlaywrightCall& call, size_t point) {
  // The trace does not say which of a drag's two elements it describes.
  const bool is_drag = call.before.json["method"].view() == "dragAndDrop";
  // Retake looks in every frame, so within one only an exact path will do.
  if (absl::StrContains(selector, "enter-frame") && !call.element_path.empty() && !is_drag)
    return make::BySelector(call.element_path);

  std::vector<absl::string_view> parts = absl::StrSplit(selector, " >> ");
  parts.erase(parts.begin(), std::find(parts.rbegin(), parts.rend(), "internal:control=enter-frame").base());
  std::erase_if(parts, [](absl::string_view part) {
    return part == "visible=true" || absl::StartsWith(part, "internal:describe=");
  });
  // Retake takes the first visible match.
  if (!parts.empty() && parts.back() == "nth=0") parts.pop_back();

  std::vector<std::string> css;
  for (const absl::string_view part : parts) {
    if (std::optional<std::string> same = AsCss(part))
      css.push_back(parts.size() > 1 && absl::StrContains(*same, ',') ? ":is(" + *same + ")" : *same);
  }
  if (!parts.empty() && css.size() == parts.size()) return make::BySelector(absl::StrJoin(css, " "));
  if (parts.size() == 1 &&
      (absl::StartsWith(parts[0], "xpath=") || absl::StartsWith(parts[0], "/") || absl::StartsWith(parts[0], "("))) {
    return make::BySelector(parts[0]);
  }

  if (!is_drag) {
    if (!call.element_path.empty()) return make::BySelector(call.element_path);
    if (const std::optional<std::string> id = LoggedId(call.log))
      return make::BySelector(make::AttributeSelector("id", *id));
  }
  const std::optional<std::string> words = parts.empty() ? std::nullopt : AsWords(parts.back());
  if (point < call.points.size() && (!words || parts.size() != 1))
    return make::At(call.points[point].x(), call.points[point].y());
  if (words) return make::ByText(*words);
  return absl::InvalidArgumentError(
      absl::StrCat("Retake has no equal of ", Shorten(selector, 120), ", and the trace does not show what it matched"));
}

}  // namespace retake::import
