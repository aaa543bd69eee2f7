#include "harness/actions/expectation.h"

#include <algorithm>
#include <vector>

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "base/text.h"
#include "harness/actions/checks.h"
#include "harness/actions/mock_checks.h"
#include "recorder/describe.h"
#include "recorder/sharing.h"

namespace retake {
namespace {

constexpr size_t kMaxFoundShown = 240;

std::string MismatchAt(const std::string& path, const Json& wanted, const Json& found) {
  const boost::json::value& theirs = found.value();
  const boost::json::value& ours = wanted.value();
  const std::string place = path.empty() ? "" : " at " + path;
  if (ours.is_object() && theirs.is_object()) {
    for (const auto& [key, member] : wanted.members()) {
      const std::string inner = absl::StrCat(path, path.empty() ? "" : ".", key);
      if (!theirs.get_object().contains(key))
        return absl::StrCat("lacks ", inner, " in ", Shorten(SerializeJson(theirs), kMaxFoundShown));
      if (std::string mismatch = MismatchAt(inner, member, found[key]); !mismatch.empty()) return mismatch;
    }
    return "";
  }
  if (ours.is_array() && theirs.is_array()) {
    const std::vector<Json> items = wanted.items();
    const std::vector<Json> others = found.items();
    if (items.size() != others.size()) return absl::StrCat("has ", CountOf(others.size(), "item"), place);
    for (size_t i = 0; i < items.size(); ++i) {
      std::string mismatch = MismatchAt(absl::StrCat(path, "[", i, "]"), items[i], others[i]);
      if (!mismatch.empty()) return mismatch;
    }
    return "";
  }
  // To Boost, 1 and 1.0 differ.
  const bool as_doubles = ours.is_number() && theirs.is_number() && (ours.is_double() || theirs.is_double());
  const bool same = wanted.is_string() ? found.is_string() && MatchesGlob(found.view(), wanted.view())
                    : as_doubles       ? wanted.number() == found.number()
                                       : ours == theirs;
  return same ? "" : absl::StrCat("has ", Shorten(SerializeJson(theirs), kMaxFoundShown), place);
}

}  // namespace

bool TellsOfState(const v1::Expect& expect) {
  return expect.has_value() || expect.has_checked() || expect.has_enabled() || expect.has_focused() ||
         !expect.attributes().empty();
}

absl::Status CheckExpectation(const v1::Expect& expect) {
  RETURN_IF_ERROR(CheckSize(expect.ByteSizeLong(), kMaxTextSize, "the expectation"));
  const bool of_page = expect.has_url() || expect.has_title();
  const bool of_content = !expect.download().empty() || !expect.request().empty();
  const int subjects =
      int{expect.has_target()} + int{of_page} + int{!expect.download().empty()} + int{!expect.request().empty()};
  RETURN_IF_ERROR(Require(subjects > 0, "expect needs an element, a url, a title, a download or a request"));
  RETURN_IF_ERROR(
      Require(subjects == 1,
              "an expect is about one of an element, the url and title, a download and a request; give each a step"));
  RETURN_IF_ERROR(Require(!expect.target().has_point(), "expect needs an element, not a point"));
  RETURN_IF_ERROR(Require(expect.has_target() || !(TellsOfState(expect) || expect.has_hidden()),
                          "value, checked, enabled, focused, hidden and attributes are said of an element"));
  RETURN_IF_ERROR(Require(!of_page || !(expect.has_has_text() || expect.has_count()),
                          "has_text and count are said of an element, a download or a request"));
  RETURN_IF_ERROR(Require(!expect.hidden() || !(TellsOfState(expect) || expect.has_has_text() || expect.has_count()),
                          "nothing else can be expected of a hidden element"));
  for (const v1::Attribute& attribute : expect.attributes())
    RETURN_IF_ERROR(Require(!attribute.name().empty(), "an attribute needs a name"));
  if (expect.has_url()) RETURN_IF_ERROR(CheckUrlPattern(expect.url()));
  if (!expect.request().empty()) RETURN_IF_ERROR(CheckRequestPattern(expect.request()));
  if (expect.json().empty()) return absl::OkStatus();
  RETURN_IF_ERROR(Require(of_content, "json is said of a request or a download"));
  return Require(Json::Parse(expect.json()).ok(), "the json of an expect is not valid JSON");
}

std::string ExpectationWords(const v1::Expect& expect) {
  std::vector<std::string> parts;
  if (expect.has_url()) parts.push_back("the URL " + Shorten(expect.url(), 200));
  if (expect.has_title()) parts.push_back("the title " + Quote(expect.title()));
  if (!parts.empty()) return absl::StrJoin(parts, " and ");

  const auto add_state = [&](bool given, bool holds, const char* yes, const char* no) {
    if (given) parts.push_back(absl::StrCat("be ", holds ? yes : no));
  };
  if (expect.has_has_text()) parts.push_back("have the text " + Quote(expect.has_text()));
  if (expect.has_value()) parts.push_back("have the value " + Quote(expect.value()));
  if (!expect.json().empty()) parts.push_back("have " + Shorten(FoldSpaces(expect.json()), 120));
  add_state(expect.has_checked(), expect.checked(), "checked", "unchecked");
  add_state(expect.has_enabled(), expect.enabled(), "enabled", "disabled");
  add_state(expect.has_focused(), expect.focused(), "focused", "without the focus");
  add_state(expect.has_hidden(), expect.hidden(), "hidden", "visible");
  for (const v1::Attribute& attribute : expect.attributes()) {
    const std::string name = Shorten(attribute.name(), 60);
    parts.push_back(attribute.has_value() ? absl::StrCat("have ", name, "=", Quote(attribute.value()))
                                          : "lack " + name);
  }
  const std::string subject = expect.has_target()         ? Describe(expect.target())
                              : expect.download().empty() ? Shorten(expect.request(), 200)
                                                          : "the download " + Quote(expect.download());
  return absl::StrCat(expect.has_count() ? absl::StrCat(expect.count(), " × ") : "", subject,
                      parts.empty() ? "" : " to ", absl::StrJoin(parts, " and "));
}

v1::Expect WithStandIns(v1::Expect expect, const Secrets& secrets) {
  using enum Secrets::Place;
  const auto redact = [&](Secrets::Place place, std::string& text) { text = secrets.Redact(text, place); };
  if (expect.has_target())
    RewriteTexts(*expect.mutable_target(), [&](absl::string_view text) { return secrets.Redact(text, kReceived); });
  if (expect.has_url()) redact(kShown, *expect.mutable_url());
  if (expect.has_title()) redact(kShown, *expect.mutable_title());
  if (expect.has_value()) redact(kShown, *expect.mutable_value());
  if (expect.has_has_text()) redact(expect.request().empty() ? kShown : kSent, *expect.mutable_has_text());
  for (v1::Attribute& attribute : *expect.mutable_attributes()) {
    if (attribute.has_value()) redact(kShown, *attribute.mutable_value());
  }
  redact(kShown, *expect.mutable_download());
  redact(kSent, *expect.mutable_request());
  redact(kSent, *expect.mutable_json());
  return expect;
}

std::string FoldSpaces(absl::string_view text) {
  const std::string plain = absl::StrReplaceAll(text, {{"\u00A0", " "},
                                                       {"\u2009", " "},
                                                       {"\u202F", " "},
                                                       {"\u3000", " "},
                                                       {"\u00AD", ""},
                                                       {"\u200B", ""},
                                                       {"\uFEFF", ""}});
  return absl::StrJoin(absl::StrSplit(plain, absl::ByAnyChar(" \t\r\n\f\v"), absl::SkipEmpty()), " ");
}

std::string QuoteFound(absl::string_view text) {
  return absl::StrCat("\"", absl::Utf8SafeCEscape(ValidUtf8(Shorten(text, kMaxFoundShown))), "\"");
}

std::string JsonMismatch(const Json& wanted, const Json& found) { return MismatchAt("", wanted, found); }

}  // namespace retake
