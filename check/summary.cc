#include "check/summary.h"

#include <map>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "base/text.h"
#include "compare/wording.h"
#include "harness/actions/table.h"
#include "recorder/describe.h"

namespace retake {
namespace {

constexpr size_t kMaxCausesShown = 8;

std::vector<std::string> CausesOf(const v1::StepResult& step) {
  std::vector<std::string> causes;
  for (const v1::Difference& difference : step.differences()) {
    if (difference.aspect() == v1::ASPECT_PIXELS && step.has_comparison()) {
      std::ranges::move(DescribeComparison(step.comparison()), std::back_inserter(causes));
    } else if (difference.unexpected().empty() && difference.missing().empty()) {
      causes.push_back(difference.summary());
    }
    for (const std::string& line : difference.missing()) causes.push_back("gone: " + Shorten(line, 300));
    for (const std::string& line : difference.unexpected()) causes.push_back("new: " + Shorten(line, 300));
  }
  return causes;
}

bool OnlyLacksGolden(const v1::StepResult& step) { return step.outcome() == v1::OUTCOME_NEW; }

}  // namespace

bool Failed(v1::Outcome outcome) { return Worse(outcome, v1::OUTCOME_PASSED) != v1::OUTCOME_PASSED; }

v1::Outcome Worse(v1::Outcome a, v1::Outcome b) {
  for (const v1::Outcome outcome : {v1::OUTCOME_ERROR, v1::OUTCOME_DIFFERENT, v1::OUTCOME_NEW}) {
    if (a == outcome || b == outcome) return outcome;
  }
  return v1::OUTCOME_PASSED;
}

v1::Difference& AddDifference(v1::StepResult& result, v1::Outcome outcome, v1::Aspect aspect, std::string summary) {
  result.set_outcome(Worse(result.outcome(), outcome));
  v1::Difference& difference = *result.add_differences();
  difference.set_aspect(aspect);
  difference.set_summary(std::move(summary));
  return difference;
}

void WarnOfStep(v1::RunResult& run, uint32_t index, absl::string_view message) {
  run.add_warnings(absl::StrCat(run.name(), ", step ", index, ": ", message));
}

v1::Outcome WorstOutcome(const v1::Results& results) {
  v1::Outcome worst = v1::OUTCOME_PASSED;
  for (const v1::RunResult& run : results.runs()) worst = Worse(worst, run.outcome());
  return worst;
}

std::string OutcomeWord(const v1::RunResult& run) {
  switch (run.outcome()) {
    case v1::OUTCOME_PASSED:
      return "passed";
    case v1::OUTCOME_DIFFERENT:
      return run.flow().flaky() ? "flaky" : "different";
    case v1::OUTCOME_NEW:
      return "new";
    case v1::OUTCOME_SKIPPED:
      return "skipped";
    default:
      return "error";
  }
}

std::string StepHeading(const v1::StepResult& step) {
  return absl::StrCat("step ", step.index(), step.name().empty() ? "" : " (" + step.name() + ")", ", ",
                      Describe(step.step().action()));
}

std::vector<std::string> DescribeFailure(const v1::RunResult& run) {
  std::vector<std::string> lines(run.warnings().begin(), run.warnings().end());
  if (run.has_finding()) lines.push_back(run.finding().sentence());
  std::map<std::string, uint32_t> named_at;
  std::vector<uint32_t> lacking;
  for (const v1::StepResult& step : run.steps()) {
    if (OnlyLacksGolden(step)) lacking.push_back(step.index());
    if (!Failed(step.outcome()) || OnlyLacksGolden(step)) continue;
    lines.push_back(StepHeading(step));
    uint32_t earlier = 0;
    size_t fresh = 0;
    for (const std::string& cause : CausesOf(step)) {
      if (run.error().ends_with(cause)) continue;
      const auto [entry, first] = named_at.emplace(cause, step.index());
      if (!first) earlier = entry->second;
      if (first && ++fresh <= kMaxCausesShown) lines.push_back("  " + cause);
    }
    if (fresh > kMaxCausesShown) lines.push_back(absl::StrCat("  and ", fresh - kMaxCausesShown, " more"));
    if (earlier != 0) lines.push_back(absl::StrCat(fresh == 0 ? "  " : "  and ", "as in step ", earlier));
  }
  if (!lacking.empty()) {
    lines.push_back(absl::StrCat("no golden yet for step", lacking.size() == 1 ? " " : "s ",
                                 Shorten(absl::StrJoin(lacking, ", "), 100)));
  }
  if (!run.error().empty()) lines.push_back(run.error());
  if (!run.replay_command().empty()) lines.push_back("replay:  " + run.replay_command());
  if (!run.approve_command().empty()) lines.push_back("approve: " + run.approve_command());
  return lines;
}

std::string SummarizeFailure(const v1::RunResult& run) {
  if (run.has_finding()) return run.finding().sentence();
  if (!run.error().empty()) return run.error();
  const auto step = std::ranges::find(run.steps(), run.outcome(), &v1::StepResult::outcome);
  if (step == run.steps().end() || CausesOf(*step).empty()) return absl::StrJoin(run.warnings(), "; ");
  return absl::StrCat(StepHeading(*step), ": ", CausesOf(*step).front());
}

std::string Tally(const v1::Results& results) {
  std::map<std::string, size_t> counts;
  for (const v1::RunResult& run : results.runs()) ++counts[OutcomeWord(run)];
  std::vector<std::string> parts;
  for (const std::string word : {"passed", "skipped", "different", "flaky", "new", "error"}) {
    if (counts[word] == 0) continue;
    parts.push_back(word == "error" ? CountOf(counts[word], word) : absl::StrCat(counts[word], " ", word));
  }
  return absl::StrFormat("%s in %.1f s", parts.empty() ? "Nothing ran" : absl::StrJoin(parts, ", "),
                         results.duration_ms() / 1000);
}

}  // namespace retake
