#include "replay/shake/schedules.h"

#include <algorithm>
#include <random>
#include <set>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "base/text.h"
#include "harness/network/mocks.h"
#include "harness/network/url.h"

namespace retake::shake {
namespace {

// More scripts than this in one step are modules, which run in the order of their imports.
constexpr int kFewScripts = 12;

bool IsApi(const Answer& answer) {
  return answer.request.resource_type() == "Fetch" || answer.request.resource_type() == "XHR";
}

// What a test does to watch the page, and a person does not wait for.
bool OnlyLooks(const v1::Action& action) {
  return action.has_expect() || action.has_wait_for() || action.has_screenshot();
}

bool LeavesPage(const v1::Action& action) {
  return action.has_launch() || action.has_navigate() || action.has_reload() || action.has_close();
}

// The last move up to `position` that leaves a launch without mocks of its own.
size_t FreshStartBefore(const auto& moves, size_t position, const auto& action_of) {
  while (position > 0 && !action_of(moves[position]).has_launch() && !action_of(moves[position]).network().reset())
    --position;
  return position;
}

class Planner {
 public:
  explicit Planner(const Trial& ordered) : ordered_(ordered), answers_(AnswersOf(ordered)) {}

  std::vector<Schedule> Plan(bool with_faults) {
    std::set<std::string> faulted;
    for (auto answer = answers_.begin(); answer != answers_.end(); ++answer) {
      if (answer->request.status() == 0) continue;
      AddDelay(Schedule::kLastInStep, answer, answer->position);
      if (const size_t next = NextAction(answer->position); next != 0) AddDelay(Schedule::kAfterAction, answer, next);
      if (with_faults && IsApi(*answer) && answer->request.status() < 300) {
        const int promise = faulted.insert(answer->endpoint()).second ? 6 : 0;
        AddFaults(*answer, promise);
      }
    }
    return std::move(schedules_);
  }

 private:
  using Place = std::vector<Answer>::const_iterator;

  // The position of what a person does next on the same page, or 0.
  size_t NextAction(size_t position) const {
    while (++position < ordered_.size()) {
      const v1::Action& action = ordered_[position].move.action;
      if (LeavesPage(action) || action.has_network()) return 0;
      if (!OnlyLooks(action) && !action.has_wait() && !action.has_hover()) return position;
    }
    return 0;
  }

  // Where the step at `position` changed the page.
  std::string PlaceChangedBy(size_t position) const {
    if (position == 0) return "";
    const Reading& before = ordered_[position - 1].reading;
    return ContrastOf(before, ordered_[position].reading, before).place;
  }

  v1::Mock MockFor(const Answer& answer) const {
    v1::Mock mock;
    mock.set_request(answer.pattern);
    mock.set_times(1);
    const size_t launch =
        FreshStartBefore(ordered_, answer.position, [](auto& seen) -> auto& { return seen.move.action; });
    for (size_t position = launch; position < ordered_.size(); ++position) {
      for (const v1::RequestSummary& other : ordered_[position].step.requests()) {
        const bool is_counted = other.number() < answer.request.number() && other.resource_type() != "Preflight";
        if (is_counted && MatchesRequest(answer.pattern, other.method(), other.url())) mock.set_skip(mock.skip() + 1);
      }
    }
    return mock;
  }

  void AddDelay(Schedule::Kind kind, Place answer, size_t lands) {
    const auto end = std::find_if(answer, answers_.end(), [&](const Answer& later) { return later.position > lands; });
    const auto overtakes = [&](const auto& is_such) { return std::any_of(answer + 1, end, is_such); };
    // A browser's cache has a GET wait for an earlier one to the same URL.
    const auto is_twin = [&](const Answer& later) {
      return later.request.method() == "GET" && answer->request.method() == "GET" &&
             later.request.url() == answer->request.url();
    };
    const bool loads_page = LeavesPage(ordered_[answer->position].move.action);
    if (overtakes(is_twin) || (kind == Schedule::kLastInStep ? end == answer + 1 : loads_page && !IsApi(*answer)))
      return;

    Schedule schedule{kind, *answer, lands, MockFor(*answer)};
    if (kind == Schedule::kLastInStep) schedule.mock.set_after(std::prev(end)->pattern);
    const auto is_script_of_step = [&](const Answer& other) {
      return other.position == answer->position && !IsApi(other);
    };
    schedule.promise = IsApi(*answer) ? 4 : (std::ranges::count_if(answers_, is_script_of_step) > kFewScripts ? -8 : 2);
    if (overtakes(IsApi)) schedule.promise += 2;
    if (overtakes([&](const Answer& later) { return later.endpoint() == answer->endpoint(); })) schedule.promise += 4;
    if (kind == Schedule::kAfterAction && !PlaceChangedBy(lands).empty() &&
        PlaceChangedBy(lands) == PlaceChangedBy(answer->position))
      schedule.promise += 3;
    schedules_.push_back(std::move(schedule));
  }

  void AddFaults(const Answer& answer, int promise) {
    Schedule error{Schedule::kServerError, answer, answer.position, MockFor(answer), promise};
    Schedule dropped = error;
    error.mock.set_status(500);
    error.mock.set_body("Internal Server Error");
    AddHeader(*error.mock.mutable_headers(), "Content-Type", "text/plain");
    dropped.kind = Schedule::kDropped;
    dropped.mock.set_fail(true);
    --dropped.promise;
    schedules_.insert(schedules_.end(), {error, dropped});
  }

  const Trial& ordered_;
  const std::vector<Answer> answers_;
  std::vector<Schedule> schedules_;
};

}  // namespace

std::string Answer::Label() const {
  return absl::StrCat(request.method(), " ", Shorten(address, 120), " (step ", position + 1, ")");
}

std::string Answer::endpoint() const {
  const std::string path = absl::StrReplaceAll(WithoutQuery(address), {{"/", " "}, {".", " "}, {"-", " "}});
  return absl::StrCat(request.method(), WithoutNumbers(path));
}

std::string Schedule::family() const {
  // One endpoint may take writes of every kind, as that of GraphQL does.
  const std::string step = answer.request.method() == "GET" ? "" : absl::StrCat(" at ", answer.position);
  return absl::StrCat(is_fault() ? "fault " : "delay ", answer.endpoint(), step);
}

std::string SteadyUrl(const std::string& url) { return absl::StrCat(WithoutQuery(url), "?", MeaningfulQuery(url)); }

std::vector<Answer> AnswersOf(const Trial& trial) {
  std::vector<Answer> answers;
  for (const Seen& seen : trial) {
    const std::string site(OriginOf(trial.front().move.action.launch().url()));
    for (const v1::RequestSummary& request : seen.step.requests()) {
      Answer answer{request, seen.move.position, request.url()};
      if (!IsApi(answer) && request.resource_type() != "Script") continue;
      if (OriginOf(request.url()) == site) answer.address.erase(0, site.size());
      std::string glob = answer.address;
      if (const std::string query = MeaningfulQuery(glob); glob != WithoutQuery(glob) && !glob.ends_with("?" + query))
        glob =
            absl::StrCat(WithoutQuery(glob), "?*", absl::StrReplaceAll(query, {{"&", "*"}}), query.empty() ? "" : "*");
      answer.pattern = absl::StrCat(request.method(), " ", glob);
      answers.push_back(std::move(answer));
    }
  }
  return answers;
}

std::vector<Schedule> SchedulesOf(const Trial& ordered, bool with_faults, uint32_t seed) {
  std::vector<Schedule> schedules = Planner(ordered).Plan(with_faults);
  if (seed != 0) std::ranges::shuffle(schedules, std::mt19937(seed));
  std::ranges::stable_sort(schedules, std::greater(), &Schedule::promise);
  return schedules;
}

size_t MockedMove(const Script& script, const Schedule& schedule) {
  return FreshStartBefore(script, schedule.answer.position, [](auto& move) -> auto& { return move.action; });
}

MockList& MocksOf(v1::Action& start) {
  return start.has_launch() ? *start.mutable_launch()->mutable_settings()->mutable_mocks()
                            : *start.mutable_network()->mutable_mocks();
}

void PutMockFirst(v1::Mock mock, MockList& mocks) {
  *mocks.Add() = std::move(mock);
  std::rotate(mocks.begin(), mocks.end() - 1, mocks.end());
}

Script ScriptFor(const Script& ordered, const Schedule& schedule, size_t last) {
  const size_t sent = schedule.answer.position;
  v1::Mock mock = schedule.mock;
  Script script;
  for (size_t position = 0; position <= last; ++position) {
    const bool is_held = position > sent && position <= schedule.lands;
    if (is_held && OnlyLooks(ordered[position].action)) continue;
    script.push_back(ordered[position]);
    script.back().reads = position >= sent;
    // The answer lands in a step of its own, so that the page can be read without it.
    if (is_held && position == schedule.lands) script.push_back(WaitAfter(position, 16));
    if (is_held) mock.set_held_steps(script.size() - 1 - sent);
  }
  PutMockFirst(std::move(mock), MocksOf(script[MockedMove(script, schedule)].action));
  return script;
}

}  // namespace retake::shake
