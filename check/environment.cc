#include "check/environment.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "base/text.h"

namespace retake {
namespace {

const char* ClockWord(v1::Clock clock) { return clock == v1::CLOCK_REAL ? "real" : "virtual"; }

std::string FamiliesOnlyIn(const v1::FontSet& fonts, const v1::FontSet& other) {
  std::vector<std::string> families;
  std::ranges::set_difference(fonts.families(), other.families(), std::back_inserter(families));
  return Shorten(absl::StrJoin(families, ", "), 120);
}

std::string FontChange(const v1::FontSet& before, const v1::FontSet& now) {
  std::vector<std::string> changes;
  if (const std::string gone = FamiliesOnlyIn(before, now); !gone.empty()) changes.push_back("missing here: " + gone);
  if (const std::string added = FamiliesOnlyIn(now, before); !added.empty()) changes.push_back("only here: " + added);
  return changes.empty() ? "the same families, in other files" : absl::StrJoin(changes, "; ");
}

}  // namespace

void WarnOfEnvironment(const v1::GoldenSet& goldens, v1::RunResult& result) {
  const v1::GoldenSet& now = result.flow().proposal();
  if (goldens.clock() != v1::CLOCK_UNSPECIFIED && goldens.clock() != now.clock()) {
    result.add_warnings(absl::StrCat("the goldens were made on the ", ClockWord(goldens.clock()),
                                     " clock, and this run used the ", ClockWord(now.clock()), " one"));
  } else if (now.clock() == v1::CLOCK_REAL) {
    result.add_warnings("this run used the real clock, so what depends on timing may differ between runs");
  }

  if (std::ranges::none_of(result.steps(),
                           [](auto& step) { return step.has_comparison() && !step.comparison().same(); })) {
    return;
  }
  const auto blame = [&](const std::string& before, const std::string& here) {
    if (before.empty() || before == here) return;
    result.add_warnings(absl::StrCat("likely cause: the goldens were made with ", before, ", and this is ", here));
  };
  blame("the browser " + goldens.browser(), "the browser " + now.browser());
  blame(goldens.platform(), now.platform());
  blame(absl::StrCat("settling rule ", goldens.settling_version()),
        absl::StrCat("settling rule ", now.settling_version()));
  if (goldens.fonts().fingerprint() != now.fonts().fingerprint()) {
    result.add_warnings(absl::StrCat("likely cause: the goldens were made with other fonts (",
                                     FontChange(goldens.fonts(), now.fonts()), ")",
                                     result.flow().fonts_folder().empty() ? "; pin them with a `fonts:` folder" : ""));
  }
}

void WarnOfFixedDate(absl::Time start, v1::RunResult& result) {
  const auto has_new_error = [](const v1::StepResult& step) {
    return std::ranges::count(step.differences(), v1::ASPECT_LOGS, &v1::Difference::aspect) > 0;
  };
  if (std::ranges::none_of(result.steps(), has_new_error)) return;
  result.add_warnings(absl::StrCat("the page's clock is fixed at ",
                                   absl::FormatTime("%Y-%m-%d %H:%M UTC", start, absl::UTCTimeZone()),
                                   ", and its server's is not; if the new error comes from that, as a hydration error "
                                   "may, give the flow `time: now`"));
}

}  // namespace retake
