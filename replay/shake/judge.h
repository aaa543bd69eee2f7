#pragma once

// Tries a schedule, and decides whether it shows a bug. A false report costs more trust than a missed one.

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include <absl/base/thread_annotations.h>

#include "replay/shake/schedules.h"

namespace retake::shake {

// What is wrong with a page once all has been delivered and has settled.
struct Symptom {
  enum Kind { kThrows, kFailsExpectation, kSaysOtherwise, kIsBlank, kIsLoading };

  Kind kind = kThrows;
  // Of the step after which it shows.
  size_t position = 0;
  // Such as `the page throws TypeError: user is undefined`.
  std::string sentence;
  // Equal for two symptoms of one bug.
  std::string key;
  Contrast contrast;
};

struct Verdict {
  enum Kind {
    kSound,
    // The page does not let a person act as the schedule needs.
    kImpossible,
    // The page asked for something that the tape lacks.
    kInconclusive,
    kBug,
  };

  Kind kind = kSound;
  // These two are of a bug. The schedule names the one answer that must overtake its own, if there is one.
  Symptom symptom;
  Schedule schedule;
  std::optional<Answer> overtaker;
};

// Thread-safe, with a rig for each thread.
class Judge {
 public:
  // `ordered` is the trial of `script` in order.
  Judge(Script script, Trial ordered);

  absl::StatusOr<Verdict> Try(Rig& rig, const Schedule& schedule);

  // The script that shows a symptom at its end: under its schedule, or in order.
  Script Showing(const Symptom& symptom, const Schedule* schedule) const;

  const Trial& ordered() const { return ordered_; }

 private:
  // How the page stands long after a step, in order: as recorded, and with another time, seed and latency.
  struct Rest {
    Seen ordered;
    Seen control;
    // The positions at which the control's steps failed.
    std::set<size_t> failures;
  };

  bool MissesTape(const Seen& seen, const Schedule& schedule) const;
  bool IsPossible(const Trial& trial, const Schedule& schedule) const;
  std::optional<Symptom> NewError(const Seen& seen) const;
  absl::StatusOr<Rest> RestAfter(Rig& rig, size_t position);
  // The symptom that the schedule gives at that step, once toasts and the like have gone.
  absl::StatusOr<std::optional<Symptom>> Confirm(Rig& rig, const Schedule& schedule, const Symptom& suspected);
  absl::StatusOr<Verdict> TryFault(Rig& rig, const Schedule& schedule);
  absl::StatusOr<Verdict> Shrink(Rig& rig, Schedule schedule, Symptom symptom, const Trial& trial);

  const Script script_;
  const Trial ordered_;
  std::set<std::string> known_errors_;
  std::set<std::string> known_requests_;
  std::mutex mutex_;
  std::map<size_t, Rest> rests_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace retake::shake
