#include "replay/verdict.h"

#include <algorithm>
#include <set>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "base/text.h"
#include "compare/compare.h"
#include "compare/wording.h"
#include "harness/network/http.h"
#include "harness/network/url.h"
#include "recorder/describe.h"
#include "recorder/format.h"
#include "recorder/secrets.h"
#include "recorder/stand_in.h"

namespace retake {
namespace {

using Lines = std::vector<std::string>;

// The lines of `all` that `other` does not account for, in their order.
Lines Without(const Lines& all, const Lines& other) {
  std::multiset<absl::string_view> unmatched(other.begin(), other.end());
  Lines rest;
  for (const std::string& line : all) {
    if (!unmatched.extract(line)) rest.push_back(line);
  }
  return rest;
}

// Takes out each pair of lines that differ only where one has a stand-in.
void PairOff(Lines& missing, Lines& unexpected, const std::vector<std::string>& stand_ins) {
  if (stand_ins.empty()) return;
  std::erase_if(missing, [&](const std::string& line) {
    const auto twin = std::ranges::find_if(
        unexpected, [&](const std::string& other) { return EqualButForStandIns(line, other, stand_ins); });
    if (twin == unexpected.end()) return false;
    unexpected.erase(twin);
    return true;
  });
}

Lines LogLines(const v1::Step& step, const ReplayRules& rules) {
  Lines lines;
  for (const v1::LogEntry& entry : step.logs()) lines.push_back(Describe(entry));
  lines.insert(lines.end(), step.dropped_errors().begin(), step.dropped_errors().end());
  for (const v1::Event& event : step.events()) {
    // The others tell of Retake, not of the page.
    const bool is_compared_text = rules.same_brief_texts && event.kind() == v1::EVENT_KIND_SHOWN_BRIEFLY;
    if (event.kind() < v1::EVENT_KIND_STILL_BUSY || is_compared_text) lines.push_back(Describe(event));
  }
  if (!step.result().empty()) lines.push_back("Result: " + step.result());
  if (step.dropped_logs() > 0) lines.push_back(absl::StrCat("(", CountOf(step.dropped_logs(), "line"), " dropped)"));
  return lines;
}

Lines NetworkLines(const v1::Step& step, const ReplayRules& rules) {
  Lines lines;
  for (const v1::Event& event : step.events()) {
    if (event.kind() == v1::EVENT_KIND_TAPE_MISS) lines.push_back(event.text());
  }
  for (const v1::RequestSummary& request : step.requests()) {
    const bool is_excused = request.method() != "GET" && MatchesAnyUrl(request.url(), rules.ignored_writes);
    if (!rules.same_requests || IsAside(request.resource_type()) || is_excused) continue;
    lines.push_back(absl::StrCat(request.method(), " ", request.url(), " → ",
                                 request.failure().empty() ? absl::StrCat(request.status()) : request.failure()));
  }
  return lines;
}

// A timeout's message says what was awaited at that moment, which can vary.
Lines ErrorLines(const v1::Step& step) {
  if (!step.has_error()) return {};
  return {step.error().kind() == v1::ERROR_KIND_TIMEOUT ? "the step timed out" : step.error().message()};
}

void AddDifference(v1::Aspect aspect, std::string summary, v1::StepResult& result) {
  v1::Difference& difference = *result.add_differences();
  difference.set_aspect(aspect);
  difference.set_summary(std::move(summary));
}

void CompareLines(v1::Aspect aspect, Lines expected, const Lines& actual, const ReplayRules& rules,
                  v1::StepResult& result) {
  if (!rules.moved_origin.empty()) {
    for (std::string& line : expected) absl::StrReplaceAll({{rules.recorded_origin, rules.moved_origin}}, &line);
  }
  Lines missing = Without(expected, actual);
  Lines unexpected = Without(actual, expected);
  if (missing.empty() && aspect == v1::ASPECT_LOGS && rules.same_requests && unexpected.empty() && expected != actual) {
    return AddDifference(aspect, "the same lines came in another order", result);
  }
  PairOff(missing, unexpected, rules.stand_ins);
  if (missing.empty() && unexpected.empty()) return;
  const auto quote = [](const Lines& lines) { return absl::StrCat("\"", Shorten(lines.front(), 160), "\""); };
  std::string summary = missing.empty()      ? absl::StrCat("new: ", quote(unexpected))
                        : unexpected.empty() ? absl::StrCat("missing: ", quote(missing))
                                             : absl::StrCat(quote(missing), " is now ", quote(unexpected));
  if (const size_t more = std::max(missing.size(), unexpected.size()) - 1; more > 0)
    absl::StrAppend(&summary, ", and ", more, " more");
  AddDifference(aspect, std::move(summary), result);
  v1::Difference& difference = *result.mutable_differences()->rbegin();
  difference.mutable_missing()->Assign(missing.begin(), missing.end());
  difference.mutable_unexpected()->Assign(unexpected.begin(), unexpected.end());
}

absl::Status ComparePictures(const v1::Step& recorded, const v1::Step& replayed, const ReplayRules& rules,
                             StepVerdict& verdict) {
  v1::StepResult& result = verdict.result;
  const std::string& expected = recorded.screenshot().data();
  const std::string& actual = replayed.screenshot().data();
  // From the tape alone, the wait itself is what is replayed.
  if (replayed.screenshot().premature() && !rules.same_requests) {
    AddDifference(v1::ASPECT_PIXELS, "the page was still waiting for a style or a script", result);
    return absl::OkStatus();
  }
  if (expected == actual) return absl::OkStatus();
  if (expected.empty() || actual.empty()) {
    AddDifference(v1::ASPECT_PIXELS, expected.empty() ? "the recording has no picture" : "there is no picture", result);
    return absl::OkStatus();
  }
  std::string reason = ReasonForNoise(replayed, rules.recorded_by, rules.replayed_by);
  if (reason.empty()) reason = ReasonForNoise(recorded, {}, {});
  ASSIGN_OR_RETURN(PictureVerdict pictures,
                   JudgePictures(expected, actual,
                                 {.exact = rules.exact || reason.empty(), .expected_name = "the recorded picture"}));
  verdict.only_noise = pictures.only_noise;
  verdict.draw_exactly = pictures.draw_exactly;
  *result.mutable_comparison() = std::move(pictures.comparison);
  if (!result.comparison().same()) {
    AddDifference(v1::ASPECT_PIXELS, SummarizeComparison(result.comparison()), result);
  } else if (pictures.only_noise) {
    result.set_within_noise(reason);
  }
  return absl::OkStatus();
}

void CompareWrites(const v1::Step& replayed, const Lines& unsent, v1::StepResult& result) {
  // With the same requests, the lists of requests have told of these.
  const bool is_told = std::ranges::count(result.differences(), v1::ASPECT_NETWORK, &v1::Difference::aspect) > 0;
  for (const v1::Event& event : replayed.events()) {
    if (event.kind() == v1::EVENT_KIND_TAPE_WRITE) AddDifference(v1::ASPECT_NETWORK, event.text(), result);
  }
  for (const std::string& line : is_told ? Lines() : unsent) AddDifference(v1::ASPECT_NETWORK, line, result);
}

}  // namespace

absl::StatusOr<StepVerdict> JudgeStep(const v1::Step& recorded, const v1::Step& replayed,
                                      const std::vector<std::string>& unsent_writes, const ReplayRules& rules) {
  StepVerdict verdict;
  v1::StepResult& result = verdict.result;
  result.set_index(recorded.index());
  CompareLines(v1::ASPECT_ERROR, ErrorLines(recorded), ErrorLines(replayed), rules, result);
  CompareLines(v1::ASPECT_URL, {WithoutUrlPasswords(recorded.url())}, {replayed.url()}, rules, result);
  RETURN_IF_ERROR(ComparePictures(recorded, replayed, rules, verdict));
  // What reaches a close between steps depends on how long its client took.
  if (!recorded.action().has_close()) {
    CompareLines(v1::ASPECT_LOGS, LogLines(recorded, rules), LogLines(replayed, rules), rules, result);
    CompareLines(v1::ASPECT_NETWORK, NetworkLines(recorded, rules), NetworkLines(replayed, rules), rules, result);
  }
  CompareWrites(replayed, recorded.action().has_close() ? Lines() : unsent_writes, result);
  result.set_outcome(result.differences().empty() ? v1::OUTCOME_PASSED : v1::OUTCOME_DIFFERENT);
  *result.mutable_step() = WithoutPictureData(replayed);
  return verdict;
}

std::vector<std::string> EnvironmentChanges(const v1::Environment& recorded, const v1::Environment& now) {
  Lines changes;
  if (recorded.browser() != now.browser()) {
    changes.push_back(absl::StrCat("the browser differs: it was ", recorded.browser(), ", and is ", now.browser()));
  }
  if (!recorded.platform().empty() && !now.platform().empty() && recorded.platform() != now.platform()) {
    changes.push_back(absl::StrCat("the platform differs: it was ", recorded.platform(), ", and is ", now.platform()));
  }
  const v1::FontSet& before = recorded.fonts();
  if (before.fingerprint().empty() || now.fonts().fingerprint().empty() ||
      before.fingerprint() == now.fonts().fingerprint())
    return changes;
  const Lines had(before.families().begin(), before.families().end());
  const Lines has(now.fonts().families().begin(), now.fonts().families().end());
  Lines details;
  for (const auto& [label, names] : {std::pair("missing ", Without(had, has)), std::pair("new ", Without(has, had))}) {
    if (!names.empty()) details.push_back(absl::StrCat(label, Shorten(absl::StrJoin(names, ", "), 120)));
  }
  changes.push_back(absl::StrCat("the fonts differ: ",
                                 details.empty() ? "other files of the same families" : absl::StrJoin(details, "; ")));
  return changes;
}

std::string AspectName(v1::Aspect aspect) {
  switch (aspect) {
    case v1::ASPECT_PIXELS:
      return "pixels";
    case v1::ASPECT_URL:
      return "URL";
    case v1::ASPECT_LOGS:
      return "logs";
    case v1::ASPECT_NETWORK:
      return "network";
    default:
      return "error";
  }
}

bool LeavesTape(const v1::Event& event) {
  return event.kind() == v1::EVENT_KIND_TAPE_MISS || event.kind() == v1::EVENT_KIND_TAPE_NEAREST ||
         event.kind() == v1::EVENT_KIND_TAPE_WRITE;
}

}  // namespace retake
