#pragma once

// A schedule is one delay or one fault that a real network could produce. A mock brings it about.

#include <cstdint>
#include <string>
#include <vector>

#include "replay/shake/trial.h"

namespace retake::shake {

// A response that the page got.
struct Answer {
  // Such as "GET /search?q=fig (step 2)".
  std::string Label() const;
  // Its method and its path, without ids.
  std::string endpoint() const;

  v1::RequestSummary request;
  // That of its step.
  size_t position = 0;
  // Its URL, from the path on if it is on the site.
  std::string address;
  // As Mock.request.
  std::string pattern;
};

struct Schedule {
  enum Kind {
    // It lands after the other answers of its step, such as those to later keys.
    kLastInStep,
    // It lands after the answers of the next action.
    kAfterAction,
    kServerError,
    kDropped,
  };

  bool is_fault() const { return kind >= kServerError; }
  // Equal for schedules that are likely to find the same bug.
  std::string family() const;

  Kind kind = kLastInStep;
  Answer answer;
  // The position of the step after which the answer has come. For kAfterAction, that of the action.
  size_t lands = 0;
  // Its held_steps is set by ScriptFor.
  v1::Mock mock;
  int promise = 0;
};

// The answers of a trial in the order in which the page got them, but for those that no schedule concerns.
std::vector<Answer> AnswersOf(const Trial& trial);

// Every schedule for a run whose trial in order was `ordered`, the most promising first. `seed` orders equals.
std::vector<Schedule> SchedulesOf(const Trial& ordered, bool with_faults, uint32_t seed);

// The script up to the step at `last`, under a schedule.
Script ScriptFor(const Script& ordered, const Schedule& schedule, size_t last);

// The place in a script of the launch, or of the reset of the network, that has the schedule's mock.
size_t MockedMove(const Script& script, const Schedule& schedule);

using MockList = google::protobuf::RepeatedPtrField<v1::Mock>;
// The mocks of such a launch or reset.
MockList& MocksOf(v1::Action& start);
void PutMockFirst(v1::Mock mock, MockList& mocks);

// The URL without what only defeats a cache.
std::string SteadyUrl(const std::string& url);

}  // namespace retake::shake
