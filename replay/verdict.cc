#include "replay/verdict.h"

#include <algorithm>
#include <set>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "base/text.h"
#include "compare/compare.h"
#include "compare/wording.h"
#include "recorder/describe.h"
#include "recorder/format.h"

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

Lines LogLines(const v1::Step& step) {
  Lines lines;
  for (const v1::LogEntry& entry : step.logs()) lines.push_back(Describe(entry));
  for (const v1::Event& event : step.events()) {
    // The others tell of Retake, not of the page.
    if (event.kind() < v1::EVENT_KIND_STILL_BUSY) lines.push_back(Describe(event));
  }
  if (step.dropped_logs() > 0) lines.push_back(absl::StrCat("(", CountOf(step.dropped_logs(), "line"), " dropped)"));
  return lines;
}

Lines NetworkLines(const v1::Step& step, bool with_requests) {
  Lines lines;
  for (const v1::Event& event : step.events()) {
    if (event.kind() == v1::EVENT_KIND_TAPE_MISS) lines.push_back(event.text());
  }
  for (const v1::RequestSummary& request : step.requests()) {
    // Nothing waits for these, so the step in which they end can vary.
    const std::set<std::string> asides = {"Ping", "Other", "Preflight", "Prefetch", "Manifest", "CSPViolationReport"};
    if (!with_requests || asides.contains(request.resource_type())) continue;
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

void CompareLines(v1::Aspect aspect, Lines expected, const Lines& actual, const Standard& standard,
                  v1::StepResult& result) {
  if (!standard.moved_origin.empty()) {
    for (std::string& line : expected) absl::StrReplaceAll({{standard.recorded_origin, standard.moved_origin}}, &line);
  }
  const Lines missing = Without(expected, actual);
  const Lines unexpected = Without(actual, expected);
  if (missing.empty() && unexpected.empty()) {
    const bool order_counts = aspect == v1::ASPECT_LOGS && standard.same_requests;
    if (order_counts && expected != actual) AddDifference(aspect, "the same lines came in another order", result);
    return;
  }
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

absl::Status ComparePictures(const std::string& expected, const std::string& actual, bool exact,
                             v1::StepResult& result) {
  if (expected == actual) return absl::OkStatus();
  if (expected.empty() || actual.empty()) {
    AddDifference(v1::ASPECT_PIXELS, expected.empty() ? "the recording has no picture" : "there is no picture", result);
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(*result.mutable_comparison(),
                   CompareImages(expected, actual, {.exact = exact, .expected_name = "the recorded picture"}));
  if (!result.comparison().same()) AddDifference(v1::ASPECT_PIXELS, SummarizeComparison(result.comparison()), result);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::StepResult> JudgeStep(const v1::Step& recorded, const v1::Step& replayed, const Standard& standard) {
  v1::StepResult result;
  result.set_index(recorded.index());
  CompareLines(v1::ASPECT_ERROR, ErrorLines(recorded), ErrorLines(replayed), standard, result);
  CompareLines(v1::ASPECT_URL, {recorded.url()}, {replayed.url()}, standard, result);
  RETURN_IF_ERROR(ComparePictures(recorded.screenshot().data(), replayed.screenshot().data(), standard.exact, result));
  // What reaches a close between steps depends on how long its client took.
  if (!recorded.action().has_close()) {
    CompareLines(v1::ASPECT_LOGS, LogLines(recorded), LogLines(replayed), standard, result);
    CompareLines(v1::ASPECT_NETWORK, NetworkLines(recorded, standard.same_requests),
                 NetworkLines(replayed, standard.same_requests), standard, result);
  }
  result.set_outcome(result.differences().empty() ? v1::OUTCOME_PASSED : v1::OUTCOME_DIFFERENT);
  *result.mutable_step() = WithoutPictureData(replayed);
  return result;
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

}  // namespace retake
