// Playwright's assertions, which its protocol names as "to.have.text" and the like.

#include <optional>
#include <string>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "base/text.h"
#include "flow/import/playwright_calls.h"

namespace retake::import {
namespace {

absl::Status NoEqual(absl::string_view what) {
  return absl::InvalidArgumentError(absl::StrCat("Retake has no equal of ", what));
}

// For an expression of plain characters, ".*" and anchors.
absl::StatusOr<std::string> GlobOfExpression(const absl::string_view source) {
  absl::string_view rest = source;
  std::string glob = absl::ConsumePrefix(&rest, "^") ? "" : "*";
  while (!rest.empty() && rest != "$") {
    if (absl::ConsumePrefix(&rest, ".*")) {
      if (!glob.ends_with('*')) glob += '*';
      continue;
    }
    const bool is_escaped = rest.size() > 1 && absl::ConsumePrefix(&rest, "\\");
    if (is_escaped ? absl::ascii_isalnum(rest[0]) || rest[0] == '*' : absl::StrContains("\\.^$|?*+()[]{}", rest[0])) {
      return NoEqual(absl::StrCat("the expression /", Shorten(source, 60), "/"));
    }
    glob += rest[0];
    rest.remove_prefix(1);
  }
  return rest.empty() && !glob.ends_with('*') ? glob + "*" : glob;
}

absl::StatusOr<std::string> GlobOfExpected(const Json& expected) {
  if (expected["ignoreCase"].boolean() || absl::StrContains(expected["regexFlags"].view(), 'i')) {
    return NoEqual("a match in any case");
  }
  if (expected["regexSource"].exists()) return GlobOfExpression(expected["regexSource"].view());
  std::string text = expected["string"].text();
  if (expected["normalizeWhiteSpace"].boolean()) absl::RemoveExtraAsciiWhitespace(&text);
  return expected["matchSubstring"].boolean() ? absl::StrCat("*", text, "*") : text;
}

// Sets a state that is true or false, and says whether `name` is one.
bool SetState(absl::string_view name, const Json& params, v1::Expect& expect) {
  const bool holds = !params["isNot"].boolean();
  if (name == "to.be.visible" || name == "to.be.hidden") {
    if (holds == (name == "to.be.hidden")) expect.set_hidden(true);
  } else if (name == "to.be.enabled" || name == "to.be.disabled") {
    expect.set_enabled(holds == (name == "to.be.enabled"));
  } else if (name == "to.be.focused") {
    expect.set_focused(holds);
  } else if (name == "to.be.checked" || name == "to.be.unchecked") {
    bool checked = name == "to.be.checked";
    for (const Json& member : params["expectedValue"]["value"]["o"].items()) {
      if (member["k"].view() == "indeterminate" && member["v"]["b"].boolean()) return false;
      if (member["k"].view() == "checked" && member["v"]["b"].exists()) checked = member["v"]["b"].boolean();
    }
    expect.set_checked(holds == checked);
  } else {
    return false;
  }
  return true;
}

absl::Status SetAttribute(absl::string_view name, const Json& params, v1::Expect& expect) {
  v1::Attribute& attribute = *expect.add_attributes();
  attribute.set_name(name == "to.have.id" ? "id" : name == "to.have.class" ? "class" : params["expressionArg"].text());
  const std::vector<Json> expected = params["expectedText"].items();
  if (params["isNot"].boolean()) return expected.empty() ? absl::OkStatus() : NoEqual(absl::StrCat("not ", name));
  ASSIGN_OR_RETURN(*attribute.mutable_value(), expected.empty() ? std::string("*") : GlobOfExpected(expected[0]));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<v1::Action>> PlaywrightAssertion(const Json& params, absl::string_view site) {
  const absl::string_view name = params["expression"].view();
  const std::vector<Json> expected = params["expectedText"].items();
  std::vector<v1::Action> actions(1);
  v1::Expect& expect = *actions[0].mutable_expect();
  if (name != "to.have.url" && name != "to.have.title") {
    const std::optional<v1::Target> target = EqualTarget(params["selector"].view());
    if (!target) return NoEqual(Shorten(params["selector"].view(), 120));
    *expect.mutable_target() = *target;
  }
  if (SetState(name, params, expect)) return actions;
  if (absl::StartsWith(name, "to.have.attribute") || name == "to.have.id" || name == "to.have.class") {
    RETURN_IF_ERROR(SetAttribute(name, params, expect));
    return actions;
  }
  if (params["isNot"].boolean()) return NoEqual(absl::StrCat("not ", Shorten(name, 60)));
  if (const double count = params["expectedNumber"].number();
      name == "to.have.count" && count >= 0 && count <= UINT32_MAX) {
    expect.set_count(static_cast<uint32_t>(count));
    return actions;
  }
  if (name == "to.have.text.array" && !expect.target().has_nth()) {
    expect.set_count(expected.size());
    for (size_t i = 0; i < expected.size(); ++i) {
      v1::Action one;
      *one.mutable_expect()->mutable_target() = actions[0].expect().target();
      one.mutable_expect()->mutable_target()->set_nth(i + 1);
      ASSIGN_OR_RETURN(*one.mutable_expect()->mutable_has_text(), GlobOfExpected(expected[i]));
      actions.push_back(std::move(one));
    }
    return actions;
  }
  std::string* text = name == "to.have.text"    ? expect.mutable_has_text()
                      : name == "to.have.value" ? expect.mutable_value()
                      : name == "to.have.title" ? expect.mutable_title()
                      : name == "to.have.url"   ? expect.mutable_url()
                                                : nullptr;
  if (text == nullptr || expected.size() != 1) return NoEqual(Shorten(name, 60));
  ASSIGN_OR_RETURN(*text, GlobOfExpected(expected[0]));
  if (expect.has_url() && text->starts_with(absl::StrCat(site, "/"))) text->erase(0, site.size());
  return actions;
}

}  // namespace retake::import
