#pragma once

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include <absl/base/thread_annotations.h>
#include <absl/container/flat_hash_map.h>

#include "harness/session/session.h"
#include "service/sessions/capacity.h"

namespace retake {

// Whether the caller has stopped waiting for its answer.
using CallerGone = std::function<bool()>;
inline constexpr std::chrono::milliseconds kCallerCheckInterval(50);

// A Session on a thread of its own, which runs its clients' actions in the order of their arrival. Thread-safe.
//
// It ends at a close, at End, or when it has been idle for too long. It then holds no browser or file, and only
// answers retries and repeated closes.
class HostedSession {
 public:
  struct Setup {
    std::string id;
    std::filesystem::path transcript;
    // The slot is given up while no browser is open, as after a crash, and a launch takes another.
    Capacity* capacity = nullptr;
    Capacity::Slot slot;
    absl::Duration idle_timeout;
    // Called on the session's thread, before the client hears.
    std::function<void(const v1::Step&)> on_step;
    std::function<void()> on_end;
  };

  // `viewport` is that of the browser which `session` already has open, if any.
  HostedSession(Setup setup, std::unique_ptr<Session> session, v1::Size viewport);
  ~HostedSession();

  // As Session::Act. A `request_id` that has made a step returns that step again.
  // CANCELLED once `gone` says so, but the action runs all the same.
  absl::StatusOr<v1::Step> Act(v1::Action action, const std::string& request_id, const CallerGone& gone);

  // Stops any running step, and refuses those that wait. `reason` goes in the transcript. It does not block.
  void End(absl::string_view reason);

  // Blocks until the session has ended, and its transcript is finished.
  void AwaitEnd();

  const std::string& id() const { return setup_.id; }
  v1::Size viewport() const;
  // Absent until it has ended.
  std::optional<absl::Time> ended_at() const;
  // Whether it ended because its first launch was refused.
  bool never_launched() const;

 private:
  struct Job {
    v1::Action action;
    std::string request_id;
    absl::Time arrived;
    // One of these is set when it is done.
    std::optional<absl::StatusOr<v1::Step>> result;
    uint32_t repeats_step = 0;
  };

  void Work();
  // Null when the session should end.
  std::shared_ptr<Job> NextJob();
  absl::StatusOr<v1::Step> Run(const Job& job);
  // Answers a retry, or whatever comes after the end. False if the job has to run.
  bool AnswerWithoutRunning(Job& job) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Setup setup_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  // Null once it is finishing. Only the session's thread changes it, so only that thread may read it without the lock.
  std::unique_ptr<Session> session_;
  std::deque<std::shared_ptr<Job>> queue_ ABSL_GUARDED_BY(mutex_);
  bool acting_ ABSL_GUARDED_BY(mutex_) = false;
  // The results themselves are read back from the transcript, so that memory stays flat.
  absl::flat_hash_map<std::string, uint32_t> steps_by_request_ ABSL_GUARDED_BY(mutex_);
  // By index, those that the transcript cannot give back.
  absl::flat_hash_map<uint32_t, v1::Step> unrecorded_steps_ ABSL_GUARDED_BY(mutex_);
  v1::Size viewport_ ABSL_GUARDED_BY(mutex_);
  bool launched_ ABSL_GUARDED_BY(mutex_);
  // Why it is to end: empty for a close.
  std::optional<std::string> end_reason_ ABSL_GUARDED_BY(mutex_);
  std::optional<absl::Time> ended_at_ ABSL_GUARDED_BY(mutex_);
  v1::Step closing_step_ ABSL_GUARDED_BY(mutex_);

  std::once_flag joined_;
  std::thread thread_;
};

}  // namespace retake
