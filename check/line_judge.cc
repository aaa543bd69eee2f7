#include "check/line_judge.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "base/text.h"
#include "check/summary.h"
#include "check/tape.h"
#include "harness/network/url.h"
#include "recorder/describe.h"

namespace retake {
namespace {

constexpr char kRecordAgain[] = " (check with --live to record the tape again)";

bool IsOpening(const v1::Event& event) {
  return event.kind() == v1::EVENT_KIND_DIALOG || event.kind() == v1::EVENT_KIND_DOWNLOAD ||
         event.kind() == v1::EVENT_KIND_TAB_OPENED || event.kind() == v1::EVENT_KIND_TAB_CLOSED ||
         event.kind() == v1::EVENT_KIND_SHOWN_BRIEFLY;
}

}  // namespace

std::string WithoutAddress(std::string line, absl::string_view base_url) {
  const std::string origin(OriginOf(base_url));
  if (!origin.empty()) {
    absl::StrReplaceAll({{origin + "/", "/"}, {"ws" + origin.substr(4) + "/", "/"}}, &line);
  }
  return WithoutLoopbackPorts(line);
}

LineJudge::LineJudge(const Flow& flow, const std::string& base_url, const v1::GoldenSet& expected,
                     const TokenReplacer& tokens, v1::RunResult& run)
    : flow_(flow), base_url_(base_url), expected_(expected), tokens_(tokens), run_(run) {
  for (const std::string& line : expected.known_errors()) known_errors_.insert(tokens.Replace(line));
  run_.mutable_flow()->mutable_proposal()->set_events_noted(true);
}

void LineJudge::Judge(v1::StepResult& result) {
  JudgeErrors(result);
  // What a failed action did not open is no second failure.
  if (!result.step().has_error()) JudgeOpenings(result);
  JudgeNotices(result);
}

std::optional<std::string> LineJudge::Comparable(const std::string& line) const {
  std::string comparable = WithoutAddress(tokens_.Replace(line), base_url_);
  const auto excuses = [&](const std::string& glob) {
    const std::string anywhere = absl::StrCat("*", glob, "*");
    return !glob.empty() && (MatchesGlob(line, anywhere) || MatchesGlob(comparable, anywhere));
  };
  if (std::ranges::any_of(flow_.ignored_logs, excuses)) return std::nullopt;
  return comparable;
}

void LineJudge::JudgeErrors(v1::StepResult& result) {
  const v1::Step& step = result.step();
  std::vector<std::string> errors;
  for (const v1::LogEntry& entry : step.logs()) {
    if (entry.level() == v1::LOG_LEVEL_ERROR) errors.push_back(Describe(entry));
  }
  errors.insert(errors.end(), step.dropped_errors().begin(), step.dropped_errors().end());
  std::set<std::string> seen;
  std::vector<std::string> unknown;
  for (const std::string& error : errors) {
    const std::optional<std::string> line = Comparable(error);
    if (!line || !seen.insert(*line).second) continue;
    if (!known_errors_.contains(*line)) unknown.push_back(*line);
    run_.mutable_flow()->mutable_proposal()->add_known_errors(*line);
  }
  if (unknown.empty()) return;
  AddDifference(result, v1::OUTCOME_DIFFERENT, v1::ASPECT_LOGS, CountOf(unknown.size(), "new error"))
      .mutable_unexpected()
      ->Assign(unknown.begin(), unknown.end());
}

void LineJudge::JudgeOpenings(v1::StepResult& result) {
  std::vector<std::string> lines;
  for (const v1::Event& event : result.step().events()) {
    if (!IsOpening(event)) continue;
    if (std::optional<std::string> line = Comparable(Describe(event))) lines.push_back(*std::move(line));
  }
  if (result.key().empty()) return;
  if (!lines.empty()) {
    v1::GoldenEvents& proposed = *run_.mutable_flow()->mutable_proposal()->add_events();
    proposed.set_step(result.key());
    proposed.mutable_lines()->Assign(lines.begin(), lines.end());
  }
  const bool has_goldens = !expected_.browser().empty();
  if (has_goldens && !expected_.events_noted()) {
    if (lines.empty() || std::exchange(warned_of_events_, true)) return;
    return WarnOfStep(
        run_, result.index(),
        "the goldens do not say which dialogs, downloads, tabs and brief texts to expect; approve the flow once");
  }
  std::vector<std::string> expected;
  for (const v1::GoldenEvents& events : expected_.events()) {
    if (events.step() != result.key()) continue;
    for (const std::string& kept : events.lines()) {
      if (std::optional<std::string> line = Comparable(kept)) expected.push_back(*std::move(line));
    }
  }
  if (lines == expected) return;

  const bool is_new = !has_goldens || result.outcome() == v1::OUTCOME_NEW;
  v1::Difference& difference = AddDifference(result, is_new ? v1::OUTCOME_NEW : v1::OUTCOME_DIFFERENT,
                                             v1::ASPECT_EVENTS, "other dialogs, downloads, tabs or brief texts");
  std::ranges::sort(lines);
  std::ranges::sort(expected);
  std::set_difference(expected.begin(), expected.end(), lines.begin(), lines.end(),
                      google::protobuf::RepeatedFieldBackInserter(difference.mutable_missing()));
  std::set_difference(lines.begin(), lines.end(), expected.begin(), expected.end(),
                      google::protobuf::RepeatedFieldBackInserter(difference.mutable_unexpected()));
  if (lines == expected) difference.set_summary("the same events came in another order");
}

void LineJudge::JudgeNotices(v1::StepResult& result) {
  for (const v1::Event& event : result.step().events()) {
    const v1::EventKind kind = event.kind();
    if (kind == v1::EVENT_KIND_STILL_BUSY || kind == v1::EVENT_KIND_NOT_HELD || kind == v1::EVENT_KIND_BLOCKED) {
      WarnOfStep(run_, result.index(), Describe(event));
    } else if (kind == v1::EVENT_KIND_TAPE_WRITE) {
      if (Comparable(event.text())) FailOnTape(event.text(), result);
    } else if (kind == v1::EVENT_KIND_TAPE_MISS && HasGoldenTape(flow_)) {
      FailOnTape(event.text(), result);
    } else if (kind == v1::EVENT_KIND_TAPE_NEAREST && HasGoldenTape(flow_) && !std::exchange(warned_of_tape_, true)) {
      WarnOfStep(run_, result.index(), event.text() + kRecordAgain);
    }
  }
}

void LineJudge::JudgeUnsentWrites(const std::vector<std::string>& unsent, v1::StepResult& last) {
  for (const std::string& line : unsent) {
    if (Comparable(line)) FailOnTape(line, last);
  }
}

void LineJudge::FailOnTape(const std::string& line, v1::StepResult& result) const {
  AddDifference(result, v1::OUTCOME_DIFFERENT, v1::ASPECT_NETWORK, line + (HasGoldenTape(flow_) ? kRecordAgain : ""));
}

}  // namespace retake
