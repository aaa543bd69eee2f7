#include "harness/actions/selector_advice.h"

#include <string>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "recorder/describe.h"

namespace retake {
namespace {

struct ForeignSyntax {
  absl::string_view mark;
  // It is foreign only at the start of a selector.
  bool leads;
  absl::string_view advice;
};

constexpr absl::string_view kTextAdvice = "write {text: Save}, or {role: button, name: Save}";
constexpr absl::string_view kExactAdvice = "write {text: Save, exact: true}";
constexpr absl::string_view kRoleAdvice = "write {role: button, name: Save}";
constexpr absl::string_view kTestIdAdvice = "write {test_id: save}";
constexpr absl::string_view kNthAdvice = "write {selector: li, nth: 2}, which counts from 1";
constexpr absl::string_view kWithinAdvice = "write {text: Edit, within: {role: row, name: Ada}}";

// The first row that fits gives the advice.
constexpr ForeignSyntax kForeignSyntax[] = {
    {"nth=", false, kNthAdvice},
    {">>", false, kWithinAdvice},
    {"getByRole(", false, kRoleAdvice},
    {"getByTestId(", false, kTestIdAdvice},
    {"getBy", true, kTextAdvice},
    {"page.getBy", true, kTextAdvice},
    {"text=", true, kTextAdvice},
    {"role=", true, kRoleAdvice},
    {"internal:role=", true, kRoleAdvice},
    {"internal:testid=", true, kTestIdAdvice},
    {"internal:text=", true, kTextAdvice},
    {"internal:label=", true, kTextAdvice},
    {"data-testid=", true, kTestIdAdvice},
    {"id=", true, "write {selector: \"#save\"}"},
    {":has-text(", false, kTextAdvice},
    {":text(", false, kTextAdvice},
    {":contains(", false, kTextAdvice},
    {":text-is(", false, kExactAdvice},
    {":text-matches(", false, kTextAdvice},
    {":nth-match(", false, kNthAdvice},
    {":eq(", false, kNthAdvice},
    {":visible", false, "leave it out, since only visible elements match"},
    {":near(", false, kWithinAdvice},
    {":right-of(", false, kWithinAdvice},
    {":left-of(", false, kWithinAdvice},
    {":above(", false, kWithinAdvice},
    {":below(", false, kWithinAdvice},
};

// A selector without its strings, its attribute tests and its escaped characters, in which anything may stand.
std::string BareSyntax(absl::string_view selector) {
  std::string bare;
  char quote = 0;
  bool in_brackets = false;
  for (size_t at = 0; at < selector.size(); ++at) {
    const char c = selector[at];
    if (c == '\\') {
      ++at;
    } else if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '[' || c == ']') {
      in_brackets = c == '[';
    } else if (!in_brackets) {
      bare += c;
    }
  }
  return bare;
}

}  // namespace

absl::Status RefuseForeignSelector(absl::string_view selector) {
  selector = absl::StripLeadingAsciiWhitespace(selector);
  const bool is_xpath = absl::StartsWith(selector, "xpath=") || absl::StartsWith(selector, "(") ||
                        absl::StartsWith(absl::StripPrefix(absl::StripPrefix(selector, "."), "."), "/");
  const std::string bare = BareSyntax(selector);
  for (const auto& [mark, leads, advice] : kForeignSyntax) {
    if (is_xpath && mark != ">>") continue;
    if (leads ? !absl::StartsWith(bare, mark) : !absl::StrContains(bare, mark)) continue;
    return absl::InvalidArgumentError(
        absl::StrCat(Quote(selector), " has ", absl::StripSuffix(mark, "("), ", which is not CSS; ", advice));
  }
  return absl::OkStatus();
}

}  // namespace retake
