#include <algorithm>
#include <optional>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include "base/text.h"
#include "flow/import/playwright_calls.h"
#include "flow/import/quotes.h"
#include "flow/import/run_builder.h"
#include "harness/actions/validate.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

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

// Reads `"Buy"i` or `"Buy"s`, of which the second is exact, and takes it from `source`.
std::optional<std::string> ConsumeWords(absl::string_view& source, v1::Target& target) {
  size_t size = 0;
  std::optional<std::string> words = LeadingQuote(source, &size);
  source.remove_prefix(size);
  target.set_exact(words && !absl::ConsumePrefix(&source, "i"));
  absl::ConsumePrefix(&source, "s");
  return words;
}

// The target for one part of a selector, apart from what holds it.
std::optional<v1::Target> TargetOfPart(absl::string_view part) {
  v1::Target target;
  if (absl::ConsumePrefix(&part, "internal:role=") || absl::ConsumePrefix(&part, "role=")) {
    target.set_role(std::string(part.substr(0, part.find('['))));
    part.remove_prefix(target.role().size());
    if (!absl::ConsumePrefix(&part, "[name=")) return part.empty() ? std::optional(target) : std::nullopt;
    target.set_name(ConsumeWords(part, target).value_or(""));
    return part == "]" ? std::optional(target) : std::nullopt;
  }
  if (absl::ConsumePrefix(&part, "internal:testid=[data-testid=")) {
    target.set_test_id(LeadingQuote(part).value_or(""));
    return target;
  }
  if (absl::ConsumePrefix(&part, "internal:text=") || absl::ConsumePrefix(&part, "internal:label=")) {
    target.set_text(ConsumeWords(part, target).value_or(""));
    return target;
  }
  if (absl::ConsumePrefix(&part, "text=") && !absl::StartsWith(part, "/")) {
    target.set_text(ConsumeWords(part, target).value_or(std::string(part)));
    return target;
  }
  const std::optional<std::string> css = AsCss(part);
  return css ? std::optional(make::BySelector(*css)) : std::nullopt;
}

std::vector<absl::string_view> PartsOf(absl::string_view selector) {
  std::vector<absl::string_view> parts = absl::StrSplit(selector, " >> ");
  std::erase_if(parts, [](absl::string_view part) {
    return part == "visible=true" || absl::StartsWith(part, "internal:describe=");
  });
  return parts;
}

// A selector for parts that are all CSS, or for one XPath.
std::optional<v1::Target> AsOneSelector(const std::vector<absl::string_view>& parts) {
  if (parts.size() == 1 &&
      (absl::StartsWith(parts[0], "xpath=") || absl::StartsWith(parts[0], "/") || absl::StartsWith(parts[0], "("))) {
    return make::BySelector(parts[0]);
  }
  std::vector<std::string> css;
  for (const absl::string_view part : parts) {
    const std::optional<std::string> same = AsCss(part);
    if (!same) return std::nullopt;
    css.push_back(parts.size() > 1 && absl::StrContains(*same, ',') ? ":is(" + *same + ")" : *same);
  }
  return css.empty() ? std::nullopt : std::optional(make::BySelector(absl::StrJoin(css, " ")));
}

// Each part is within the one before, which may be a frame.
std::optional<v1::Target> AsChain(const std::vector<absl::string_view>& parts) {
  std::optional<v1::Target> chain;
  for (absl::string_view part : parts) {
    if (part == "internal:control=enter-frame") continue;
    if (uint32_t index = 0; absl::ConsumePrefix(&part, "nth=")) {
      if (!chain || chain->has_nth() || !absl::SimpleAtoi(part, &index)) return std::nullopt;
      chain->set_nth(index + 1);
    } else if (absl::ConsumePrefix(&part, "internal:has-text=")) {
      // A row's name is its text, and an element that has no name is matched by its text.
      const bool takes_text = chain && chain->name().empty() && !chain->has_nth() &&
                              (chain->role() == "row" || chain->role() == "listitem" || chain->role() == "cell" ||
                               chain->role() == "option");
      if (!takes_text || !LeadingQuote(part)) return std::nullopt;
      chain->set_name(*LeadingQuote(part));
    } else {
      std::optional<v1::Target> inner = TargetOfPart(part);
      if (!inner) return std::nullopt;
      if (chain) *inner->mutable_within() = *std::move(chain);
      chain = std::move(inner);
    }
    if (!ValidateAction(make::Hover(*chain), {}).ok()) return std::nullopt;
  }
  return chain;
}

// Playwright also counts hidden elements and parts of words, so its nth match may not be Retake's.
bool MayCountOtherwise(const v1::Target& target) {
  const bool counts_alike = target.has_role() && (target.name().empty() || target.exact());
  return (target.nth() > 1 && !counts_alike) || (target.has_within() && MayCountOtherwise(target.within()));
}

// A selector for the very element that the trace says that a call acted on.
std::optional<v1::Target> MatchedElement(const PlaywrightCall& call) {
  // The trace does not say which of a drag's two elements it describes.
  if (call.method == "dragAndDrop") return std::nullopt;
  if (!call.element_path.empty()) return make::BySelector(call.element_path);
  const std::optional<std::string> id = LoggedId(call.log);
  return id ? std::optional(make::BySelector(make::AttributeSelector("id", *id))) : std::nullopt;
}

}  // namespace

std::optional<v1::Target> EqualTarget(absl::string_view selector) {
  const std::vector<absl::string_view> parts = PartsOf(selector);
  const bool is_test_id = parts.size() == 1 && absl::StartsWith(parts[0], "internal:testid=[data-testid=");
  const std::optional<v1::Target> whole = is_test_id ? std::nullopt : AsOneSelector(parts);
  return whole ? whole : AsChain(parts);
}

absl::StatusOr<v1::Target> PlaywrightTarget(absl::string_view selector, const PlaywrightCall& call, size_t point) {
  std::vector<absl::string_view> parts = PartsOf(selector);
  // A selector takes the first visible match.
  if (const auto first =
          !parts.empty() && parts.back() == "nth=0" ? AsOneSelector({parts.begin(), parts.end() - 1}) : std::nullopt) {
    return *first;
  }
  const std::optional<v1::Target> matched = MatchedElement(call);
  std::optional<v1::Target> equal = EqualTarget(selector);
  // A label's words also name the label itself, and other text.
  const bool is_unsure =
      equal && (MayCountOtherwise(*equal) || (matched && absl::StrContains(selector, "internal:label=")));
  if (equal && !is_unsure) {
    // Playwright matches parts of words too.
    if (matched && !equal->has_test_id() && (!equal->has_selector() || equal->has_within()))
      *equal->add_alternatives() = *matched;
    return *std::move(equal);
  }
  if (matched) return *matched;
  const std::optional<std::string> words = parts.empty() ? std::nullopt : AsWords(parts.back());
  if (point < call.points.size() && (!words || parts.size() != 1))
    return make::At(call.points[point].x(), call.points[point].y());
  if (equal) return *std::move(equal);
  if (words) return make::ByText(*words);
  return absl::InvalidArgumentError(
      absl::StrCat("Retake has no equal of ", Shorten(selector, 120), ", and the trace does not show what it matched"));
}

}  // namespace retake::import
