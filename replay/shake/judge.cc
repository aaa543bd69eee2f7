#include "replay/shake/judge.h"

#include <algorithm>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "base/text.h"
#include "replay/verdict.h"

namespace retake::shake {
namespace {

// Long enough for a toast to go, and for a page to give up or try again.
constexpr uint32_t kRestMs = 15'000;
// What the control changes. Every digit of a clock is then another, but the day seldom is.
constexpr int64_t kControlSeconds = 3600 + (11 * 60) + 11;
constexpr uint32_t kControlLatencyMs = 112;

std::string FirstLine(const std::string& text) { return Shorten(text.substr(0, text.find('\n')), 200); }

bool SaysNothing(const Reading& reading) {
  return std::ranges::all_of(reading, [](const Statement& statement) { return statement.words().empty(); });
}

// The requests in the order of their sending, each named by what it asks and by how often that has been asked.
std::vector<std::string> RequestsOf(const Trial& trial) {
  std::vector<Answer> answers = AnswersOf(trial);
  std::ranges::sort(answers, {}, [](const Answer& answer) { return answer.request.number(); });
  std::map<std::string, int> counts;
  std::vector<std::string> names;
  for (const Answer& answer : answers) {
    if (answer.request.resource_type() != "Script")
      names.push_back(absl::StrCat(answer.pattern, " ", ++counts[answer.pattern]));
  }
  return names;
}

// Whether a request was sent on the other side of a write than on the tape, whose answer to it no server would give.
bool OvertakesWrite(const Trial& trial, const Trial& ordered) {
  const std::vector<std::string> taped = RequestsOf(ordered);
  auto latest = taped.begin();
  auto latest_write = taped.begin();
  for (const std::string& name : RequestsOf(trial)) {
    const auto place = std::ranges::find(taped, name);
    if (place == taped.end()) continue;
    const bool is_write = !name.starts_with("GET ");
    if (place < (is_write ? latest : latest_write)) return true;
    latest = std::max(latest, place);
    if (is_write) latest_write = place;
  }
  return false;
}

Script AsControl(Script script) {
  for (Move& move : script) {
    if (!move.action.has_launch()) continue;
    v1::Settings& settings = *move.action.mutable_launch()->mutable_settings();
    settings.mutable_start_time()->set_seconds(settings.start_time().seconds() + kControlSeconds);
    for (char& byte : *settings.mutable_seed()) byte = static_cast<char>(~byte);
    settings.set_latency_ms(settings.latency_ms() + kControlLatencyMs);
  }
  return script;
}

}  // namespace

Judge::Judge(Script script, Trial ordered) : script_(std::move(script)), ordered_(std::move(ordered)) {
  for (const Seen& seen : ordered_) {
    for (const v1::LogEntry& entry : seen.step.logs()) known_errors_.insert(WithoutNumbers(FirstLine(entry.text())));
    for (const v1::RequestSummary& request : seen.step.requests()) {
      if (request.method() == "GET") known_requests_.insert(SteadyUrl(request.url()));
    }
  }
}

absl::StatusOr<Verdict> Judge::Try(Rig& rig, const Schedule& schedule) {
  if (schedule.is_fault()) return TryFault(rig, schedule);
  Verdict::Kind outcome = Verdict::kSound;
  std::vector<Symptom> suspected;
  const auto goes_on = [&](const Trial& trial) {
    const Seen& seen = trial.back();
    const Seen& in_order = ordered_[seen.move.position];
    if (seen.move.position < schedule.answer.position) return true;
    if (MissesTape(seen, schedule) || OvertakesWrite(trial, ordered_)) outcome = Verdict::kInconclusive;
    const bool has_landed =
        seen.move.position > schedule.lands || seen.move.added || schedule.kind == Schedule::kLastInStep;
    const bool failed = seen.step.has_error() && !in_order.step.has_error();
    if (!has_landed ? failed : seen.move.added && !IsPossible(trial, schedule)) outcome = Verdict::kImpossible;
    if (outcome != Verdict::kSound) return false;
    // An error counts only once the schedule is known to be possible.
    for (auto earlier = trial.begin(); has_landed && earlier != trial.end(); ++earlier) {
      if (std::optional<Symptom> error = NewError(*earlier)) {
        error->position = seen.move.position;
        suspected = {*std::move(error)};
        return false;
      }
    }
    if (has_landed && failed && seen.move.action.has_expect()) {
      suspected.push_back({Symptom::kFailsExpectation, seen.move.position});
    } else if (has_landed && !failed && seen.reading != in_order.reading) {
      suspected.push_back({Symptom::kSaysOtherwise, seen.move.position});
    }
    return !failed;
  };
  ASSIGN_OR_RETURN(const Trial trial, rig.Run(ScriptFor(script_, schedule, script_.size() - 1), goes_on));
  // A difference that was only a matter of time may be followed by one that stays.
  if (suspected.size() > 2) suspected.erase(suspected.begin() + 1, suspected.end() - 1);
  for (const Symptom& suspicion : suspected) {
    ASSIGN_OR_RETURN(std::optional<Symptom> symptom,
                     suspicion.kind == Symptom::kThrows ? suspicion : Confirm(rig, schedule, suspicion));
    if (symptom) return Shrink(rig, schedule, *std::move(symptom), trial);
  }
  return Verdict{outcome};
}

absl::StatusOr<Verdict> Judge::TryFault(Rig& rig, const Schedule& schedule) {
  const Seen& in_order = ordered_[schedule.lands];
  ASSIGN_OR_RETURN(const Trial trial, rig.Run(Showing({Symptom::kIsLoading, schedule.lands}, &schedule)));
  for (const Seen& seen : trial) {
    if (seen.move.position < schedule.lands) continue;
    if (MissesTape(seen, schedule)) return Verdict{Verdict::kInconclusive};
    std::optional<Symptom> error = NewError(seen);
    if (error) return Verdict{Verdict::kBug, *std::move(error), schedule};
  }
  if (!trial.back().move.added) return Verdict{Verdict::kInconclusive};
  const Reading& reading = trial.back().reading;
  Symptom symptom{Symptom::kIsBlank, schedule.lands, "the page is blank", "stuck at " + schedule.family()};
  symptom.contrast.missing = in_order.reading;
  // A page that had nothing to show before the answer has not gone blank, but it does not say what is wrong either.
  if (SaysNothing(reading) && !SaysNothing(in_order.reading)) return Verdict{Verdict::kBug, symptom, schedule};
  const Statement* sign = SignOfLoading(in_order.reading, reading);
  if (sign == nullptr) return Verdict{};
  ASSIGN_OR_RETURN(const Rest rest, RestAfter(rig, schedule.lands));
  if (SignOfLoading(rest.ordered.reading, reading) == nullptr) return Verdict{};
  symptom.kind = Symptom::kIsLoading;
  symptom.sentence = absl::StrCat("the page still shows that it is loading (", Shorten(sign->line(), 100), ")");
  symptom.contrast = {.unexpected = {*sign}};
  return Verdict{Verdict::kBug, symptom, schedule};
}

Script Judge::Showing(const Symptom& symptom, const Schedule* schedule) const {
  Script script = schedule != nullptr
                      ? ScriptFor(script_, *schedule, symptom.position)
                      : Script(script_.begin(), script_.begin() + static_cast<ptrdiff_t>(symptom.position) + 1);
  const bool is_fault = schedule != nullptr && schedule->is_fault();
  if (is_fault || (symptom.kind != Symptom::kThrows && symptom.kind != Symptom::kFailsExpectation))
    script.push_back(WaitAfter(symptom.position, kRestMs));
  for (Move& move : script) move.reads = &move == &script.back();
  return script;
}

// A GET that the run in order made too has its answer, however often it is made and whatever the time in its URL.
bool Judge::MissesTape(const Seen& seen, const Schedule& schedule) const {
  const auto& in_order = ordered_[seen.move.position].step.events();
  return std::ranges::any_of(seen.step.events(), [&](const v1::Event& event) {
    if (!LeavesTape(event) || std::ranges::count(in_order, event.text(), &v1::Event::text) > 0) return false;
    if (event.kind() == v1::EVENT_KIND_TAPE_NEAREST) return !known_requests_.contains(SteadyUrl(event.url()));
    // A page may report the failure, which changes nothing on it.
    return !schedule.is_fault() || absl::StartsWith(event.text(), "GET ");
  });
}

// The trial ends with the action that overtakes, and the step in which the answer lands.
bool Judge::IsPossible(const Trial& trial, const Schedule& schedule) const {
  const Seen& before = trial.end()[-3];
  const Seen& acted = trial.end()[-2];
  const Seen& in_order = ordered_[schedule.lands];
  const Seen& before_in_order = ordered_[schedule.lands - 1];
  // A person acts on what is there. A field has no text but its value, which the answer may have filled in.
  const v1::Element& element = acted.step.element();
  const bool is_field = element.tag() == "input" || element.tag() == "textarea";
  if (element.selector() != in_order.step.element().selector() ||
      (!is_field && WithoutNumbers(element.text()) != WithoutNumbers(in_order.step.element().text())))
    return false;
  const v1::Action& action = acted.move.action;
  if ((action.has_type() || action.has_press()) && before.focus != before_in_order.focus) return false;

  // A page may also guard itself by ignoring the action.
  const std::vector<Answer> wanted = AnswersOf({ordered_.front(), in_order});
  const auto is_wanted = [&](const Answer& answer) {
    return answer.position == schedule.lands && std::ranges::any_of(wanted, [&](const Answer& other) {
             return other.position == schedule.lands && other.endpoint() == answer.endpoint();
           });
  };
  if (std::ranges::any_of(wanted, is_wanted)) return std::ranges::any_of(AnswersOf({trial.front(), acted}), is_wanted);
  return acted.reading != before.reading || in_order.reading == before_in_order.reading ||
         acted.reading == in_order.reading;
}

std::optional<Symptom> Judge::NewError(const Seen& seen) const {
  for (const v1::LogEntry& entry : seen.step.logs()) {
    const std::string line = FirstLine(entry.text());
    if (entry.source() != v1::LOG_SOURCE_PAGE_ERROR || known_errors_.contains(WithoutNumbers(line))) continue;
    return Symptom{Symptom::kThrows, seen.move.position,
                   absl::StrCat("the page throws ", absl::StripPrefix(line, "Uncaught (in promise) ")),
                   absl::StrCat(WithoutNumbers(line), entry.url(), entry.line())};
  }
  return std::nullopt;
}

absl::StatusOr<Judge::Rest> Judge::RestAfter(Rig& rig, size_t position) {
  if (const std::lock_guard lock(mutex_); rests_.contains(position)) return rests_[position];
  const Script script = Showing({Symptom::kSaysOtherwise, position}, nullptr);
  ASSIGN_OR_RETURN(const Trial ordered, rig.Run(script));
  ASSIGN_OR_RETURN(const Trial control, rig.Run(AsControl(script)));
  Rest rest{ordered.back(), control.back()};
  for (const Seen& seen : control) {
    if (seen.step.has_error()) rest.failures.insert(seen.move.position);
  }
  const std::lock_guard lock(mutex_);
  return rests_[position] = rest;
}

absl::StatusOr<std::optional<Symptom>> Judge::Confirm(Rig& rig, const Schedule& schedule, const Symptom& suspected) {
  ASSIGN_OR_RETURN(const Trial trial, rig.Run(Showing(suspected, &schedule)));
  const Seen& last = trial.back();
  Symptom symptom = suspected;
  if (suspected.kind == Symptom::kThrows) {
    const auto has_it = [&](const Seen& seen) { return NewError(seen).value_or(Symptom()).key == suspected.key; };
    return std::ranges::any_of(trial, has_it) ? std::optional(symptom) : std::nullopt;
  }
  ASSIGN_OR_RETURN(const Rest rest, RestAfter(rig, suspected.position));
  if (suspected.kind == Symptom::kFailsExpectation) {
    if (!last.step.has_error() || rest.failures.contains(suspected.position)) return std::nullopt;
    symptom.sentence =
        absl::StrCat("step ", suspected.position + 1, " fails: ", FirstLine(last.step.error().message()));
    symptom.key = absl::StrCat("expect ", suspected.position);
    return symptom;
  }
  const auto misses = [&](const Seen& seen) { return !seen.move.added && MissesTape(seen, schedule); };
  if (!last.move.added || last.step.has_error() || std::ranges::any_of(trial, misses)) return std::nullopt;
  symptom.contrast = ContrastOf(rest.ordered.reading, last.reading, rest.control.reading);
  if (symptom.contrast.empty()) return std::nullopt;
  symptom.sentence = symptom.contrast.Sentence();
  symptom.key = symptom.contrast.place;
  return symptom;
}

// Finds the first of the answers that overtook the held one that must do so.
absl::StatusOr<Verdict> Judge::Shrink(Rig& rig, Schedule schedule, Symptom symptom, const Trial& trial) {
  const auto number_of = [](const Answer& answer) { return answer.request.number(); };
  const std::vector<Answer> in_order = AnswersOf(ordered_);
  const auto held = std::ranges::find(in_order, number_of(schedule.answer), number_of);
  std::vector<Answer> overtakers;
  for (const Answer& answer : AnswersOf(trial)) {
    if (number_of(answer) == number_of(schedule.answer)) break;
    if (std::ranges::count(in_order.begin(), held, number_of(answer), number_of) == 0) overtakers.push_back(answer);
  }
  Verdict verdict{Verdict::kBug, std::move(symptom), schedule};
  // Before `low` none will do, and from `high` on any will.
  size_t low = 0;
  size_t high = overtakers.size();
  while (low < high) {
    const size_t middle = (low + high) / 2;
    schedule.mock.set_after(overtakers[middle].pattern);
    ASSIGN_OR_RETURN(std::optional<Symptom> shown, Confirm(rig, schedule, verdict.symptom));
    if (shown) {
      verdict = {Verdict::kBug, *std::move(shown), schedule, overtakers[middle]};
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return verdict;
}

}  // namespace retake::shake
