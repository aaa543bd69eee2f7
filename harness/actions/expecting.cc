#include <algorithm>
#include <string>
#include <vector>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/strip.h>

#include "base/text.h"
#include "harness/actions/aiming.h"
#include "harness/actions/expectation.h"
#include "harness/actions/perform.h"
#include "harness/network/mocks.h"
#include "harness/network/url.h"
#include "recorder/describe.h"

namespace retake {
namespace {

constexpr int64_t kDefaultExpectMs = 5000;
constexpr size_t kMaxOthersShown = 4;
// Each takes a search of the page.
constexpr uint32_t kMaxExaminedElements = 200;

// The latest few, such as "a, b and 3 more".
std::string Latest(const std::vector<std::string>& all) {
  const size_t shown = std::min(all.size(), kMaxOthersShown);
  const std::string list = absl::StrJoin(all.end() - static_cast<ptrdiff_t>(shown), all.end(), ", ");
  return shown == all.size() ? list : absl::StrCat(list, " and ", all.size() - shown, " more");
}

// Holds the page as it now is against an expectation. Each method says what it found instead, or nothing if it holds.
//
// Texts are compared with stand-ins for their secrets, as a transcript has them, so that a replay agrees.
class Examiner {
 public:
  Examiner(Driver& driver, const v1::Expect& expect, v1::Step& step)
      : driver_(driver), given_(expect), expect_(WithStandIns(expect, driver.secrets)), step_(step) {}

  absl::StatusOr<std::string> Examine() {
    if (!expect_.download().empty()) return Downloaded();
    if (!expect_.request().empty()) return Requested();
    absl::StatusOr<std::string> found = !expect_.has_target()                     ? Page()
                                        : expect_.has_count() || expect_.hidden() ? Elements()
                                                                                  : Element(given_.target());
    RETURN_IF_ERROR(driver_.context.cdp.failure());
    // No match, several, or a document that has just gone may all pass.
    return found.ok() ? *std::move(found) : std::string(found.status().message());
  }

 private:
  std::string Shown(absl::string_view text) const { return driver_.secrets.Redact(text, Secrets::Place::kShown); }

  // A pattern may hold a part of a secret, which has no stand-in.
  bool Fits(absl::string_view text, absl::string_view given, absl::string_view concealed) const {
    return MatchesGlob(text, given) || MatchesGlob(Shown(text), concealed);
  }

  absl::StatusOr<std::string> Page() {
    const std::string url = driver_.tabs.current()->url;
    if (expect_.has_url() && !MatchesAnyUrl(url, {given_.url()}) && !MatchesAnyUrl(Shown(url), {expect_.url()}))
      return "the URL is " + driver_.context.journal.Clean(url, 300);
    if (!expect_.has_title()) return "";
    ASSIGN_OR_RETURN(const Json title, driver_.dom.Call({driver_.tabs.current()->frames.front()}, "title"));
    if (Fits(FoldSpaces(title.view()), FoldSpaces(given_.title()), FoldSpaces(expect_.title()))) return "";
    return "the title is " + QuoteFound(Shown(title.view()));
  }

  absl::StatusOr<std::string> Elements() {
    ASSIGN_OR_RETURN(const uint32_t all, driver_.dom.Count(given_.target()));
    uint32_t count = all;
    if (TellsOfState(expect_) || expect_.has_has_text()) {
      if (all > kMaxExaminedElements)
        return absl::StrCat(all, " elements match, and at most ", kMaxExaminedElements,
                            " can be examined; narrow the target");
      v1::Target one = given_.target();
      for (uint32_t nth = 1; nth <= all; ++nth) {
        if (!given_.target().has_nth()) one.set_nth(nth);
        ASSIGN_OR_RETURN(const std::string misfit, Element(one));
        if (!misfit.empty()) --count;
      }
      step_.clear_element();
    }
    if (count == expect_.count()) return "";
    if (expect_.hidden()) return count == 1 ? "it is visible" : absl::StrCat(count, " such elements are visible");
    return absl::StrCat("there ", count == 1 ? "is " : "are ", count,
                        count == all ? "" : absl::StrCat(" such among ", all));
  }

  absl::StatusOr<std::string> Element(const v1::Target& target) {
    step_.clear_element();
    // An empty element has no size, and a styled checkbox is hidden behind its label.
    const bool may_be_unseen = !expect_.has_hidden() && !expect_.has_count() &&
                               (TellsOfState(expect_) || (expect_.has_has_text() && expect_.has_text().empty()));
    ASSIGN_OR_RETURN(const Dom::Subject subject, driver_.dom.Pick(target, may_be_unseen));
    RETURN_IF_ERROR(NoteElement(driver_, subject, step_));
    JsonArray names;
    for (const v1::Attribute& attribute : given_.attributes()) names.emplace_back(attribute.name());
    ASSIGN_OR_RETURN(const Json state, driver_.dom.Call(subject, "state", JsonArray(1, names)));
    for (const std::string& misfit : {Text(state), Value(state), Flags(state), Attributes(state)}) {
      if (!misfit.empty()) return misfit;
    }
    return "";
  }

  std::string Text(const Json& state) const {
    const std::vector<Json> texts = state["texts"].items();
    const auto fits = [&](const Json& text) {
      return Fits(FoldSpaces(text.view()), FoldSpaces(given_.has_text()), FoldSpaces(expect_.has_text()));
    };
    if (!expect_.has_has_text() || std::ranges::any_of(texts, fits)) return "";
    const std::string found = FoldSpaces(Shown(texts.front().view()));
    if (found.empty() && !state["values"].items().empty())
      return "it has no text; for what a field holds, expect its value";
    return "its text is " + QuoteFound(found);
  }

  std::string Value(const Json& state) const {
    const std::vector<Json> values = state["values"].items();
    const auto fits = [&](const Json& value) { return Fits(value.view(), given_.value(), expect_.value()); };
    if (!expect_.has_value() || std::ranges::any_of(values, fits)) return "";
    if (values.empty()) return "it has no value, since it is no form control";
    if (state["isSecret"].boolean() && !values.front().view().empty()) return "it has another value, which is a secret";
    return "its value is " + QuoteFound(Shown(values.front().view()));
  }

  std::string Flags(const Json& state) const {
    const absl::string_view checked = state["checked"].view();
    if (expect_.has_checked() && checked != (expect_.checked() ? "true" : "false")) {
      return checked.empty()      ? "it is nothing that can be checked"
             : checked == "mixed" ? "it is partly checked"
             : checked == "true"  ? "it is checked"
                                  : "it is not checked";
    }
    if (expect_.has_enabled() && expect_.enabled() != state["enabled"].boolean())
      return expect_.enabled() ? "it is disabled" : "it is enabled";
    if (expect_.has_focused() && expect_.focused() != state["focused"].boolean())
      return expect_.focused() ? "it does not have the focus" : "it has the focus";
    return "";
  }

  std::string Attributes(const Json& state) const {
    const std::vector<Json> found = state["attributes"].items();
    for (int i = 0; i < given_.attributes_size(); ++i) {
      const v1::Attribute& wanted = given_.attributes(i);
      if (!found[i].exists() && wanted.has_value()) return "it has no " + wanted.name();
      if (!found[i].exists() ||
          (wanted.has_value() && Fits(found[i].view(), wanted.value(), expect_.attributes(i).value())))
        continue;
      const bool is_secret = state["isSecret"].boolean() && absl::EqualsIgnoreCase(wanted.name(), "value");
      return absl::StrCat("its ", wanted.name(), " is ", is_secret ? "a secret" : QuoteFound(Shown(found[i].view())));
    }
    return "";
  }

  // Such as `has "Alan" at customer`. `content` has its stand-ins already.
  std::string Content(absl::string_view content) const {
    if (expect_.has_has_text() && !MatchesGlob(FoldSpaces(content), FoldSpaces(expect_.has_text())))
      return "has the text " + QuoteFound(content);
    if (expect_.json().empty()) return "";
    const absl::StatusOr<Json> found = Json::Parse(absl::StripPrefix(content, "\uFEFF"));
    if (!found.ok()) return "is not JSON, but " + QuoteFound(content);
    return JsonMismatch(Json::Parse(expect_.json()).value_or(Json()), *found);
  }

  // `misfits` has an entry for each of the `noun`s that are named so, which is empty if it fits.
  std::string Tally(absl::string_view noun, const std::vector<std::string>& misfits,
                    const std::vector<std::string>& others) const {
    const auto count = static_cast<size_t>(std::ranges::count(misfits, ""));
    if (expect_.has_count() ? count == expect_.count() : count > 0) return "";
    if (count > 0) return absl::StrCat("there ", count == 1 ? "is " : "are ", count);
    if (!misfits.empty())
      return absl::StrCat(misfits.size() == 1 ? "the " : "the latest such ", noun, " ", misfits.back());
    return others.empty() ? "there was none" : "there were only " + Latest(others);
  }

  absl::StatusOr<std::string> Downloaded() {
    RETURN_IF_ERROR(driver_.downloads.Collect());
    const bool reads_content = expect_.has_has_text() || !expect_.json().empty();
    std::vector<std::string> misfits;
    std::vector<std::string> others;
    for (const auto& [summary, content] : driver_.downloads.files()) {
      if (!MatchesGlob(summary.name(), expect_.download())) {
        others.push_back(Quote(summary.name()));
      } else if (reads_content && !summary.problem().empty()) {
        // It may be one that fits, so no count can be confirmed.
        if (expect_.has_count()) return absl::StrCat(Quote(summary.name()), " was not kept, since ", summary.problem());
        misfits.push_back("was not kept, since " + summary.problem());
      } else {
        misfits.push_back(Content(content));
      }
    }
    return Tally("download", misfits, others);
  }

  std::string Requested() const {
    std::vector<std::string> misfits;
    std::vector<std::string> others;
    for (const Message& sent : driver_.requests.answers().sent()) {
      const v1::Exchange& exchange = sent.exchange;
      if (IsPreflight(exchange)) continue;
      if (MatchesRequest(expect_.request(), exchange.method(), exchange.url())) {
        const std::string misfit = Content(sent.request_body);
        misfits.push_back(misfit.empty() || !sent.request_body.empty() ? misfit : "has no body");
      } else if (IsWrite(exchange) || exchange.resource_type() == "Fetch" || exchange.resource_type() == "XHR") {
        others.push_back(absl::StrCat(exchange.method(), " ", Shorten(exchange.url(), 100)));
      }
    }
    return Tally("request", misfits, others);
  }

  Driver& driver_;
  const v1::Expect& given_;
  const v1::Expect expect_;
  v1::Step& step_;
};

}  // namespace

absl::Status Perform(Driver& driver, const v1::Expect& expect, v1::Step& step) {
  PageContext& context = driver.context;
  // Beside a live server page time takes wall time, and the step must still fail within its deadline.
  const int64_t limit = expect.limit_ms() > 0
                            ? expect.limit_ms()
                            : std::min(kDefaultExpectMs, absl::ToInt64Milliseconds(context.cdp.allowed()) / 2);
  const int64_t end = context.page_time() + limit;
  Examiner examiner(driver, expect, step);
  ASSIGN_OR_RETURN(std::string found, examiner.Examine());
  // The page has settled already, and a row of expects must not outlast what they are about, such as a toast.
  if (found.empty() && !step.action().has_settling()) context.settling.set_disabled(true);
  while (!found.empty()) {
    const int64_t left = end - context.page_time();
    if (left <= 0) {
      return absl::FailedPreconditionError(absl::StrCat(
          "expected ", ExpectationWords(WithStandIns(expect, driver.secrets)), ", but after ", limit, " ms ", found));
    }
    RETURN_IF_ERROR(driver.settler.WaitForChange(left));
    ASSIGN_OR_RETURN(found, examiner.Examine());
  }
  return absl::OkStatus();
}

}  // namespace retake
