#include "service/sessions/hosted_session.h"

#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>

#include "harness/session/step_text.h"
#include "recorder/format.h"
#include "service/sessions/picture.h"

namespace retake {
namespace {

constexpr size_t kMaxWaitingActions = 64;

}  // namespace

HostedSession::HostedSession(Setup setup, std::unique_ptr<Session> session, v1::Size viewport)
    : setup_(std::move(setup)),
      session_(std::move(session)),
      viewport_(std::move(viewport)),
      launched_(session_->is_open()),
      thread_(&HostedSession::Work, this) {}

HostedSession::~HostedSession() {
  End("the service stopped");
  AwaitEnd();
}

absl::StatusOr<v1::Step> HostedSession::Act(v1::Action action, const std::string& request_id, const CallerGone& gone) {
  const auto job = std::make_shared<Job>(Job{std::move(action), request_id, absl::Now()});
  std::unique_lock lock(mutex_);
  if (!AnswerWithoutRunning(*job)) {
    if (queue_.size() >= kMaxWaitingActions) {
      return absl::ResourceExhaustedError(absl::StrCat(kMaxWaitingActions, " actions already wait in this session"));
    }
    queue_.push_back(job);
    if (session_) session_->Wake();
  }
  while (!changed_.wait_for(lock, kCallerCheckInterval, [&] { return job->result || job->repeats_step != 0; })) {
    if (gone()) return absl::CancelledError("the caller stopped waiting");
  }
  lock.unlock();
  if (job->result) return *std::move(job->result);
  ASSIGN_OR_RETURN(const auto recording, Recording::Open(setup_.transcript));
  return StepWithPicture(*recording, job->repeats_step);
}

bool HostedSession::AnswerWithoutRunning(Job& job) const {
  if (const auto first = steps_by_request_.find(job.request_id); first != steps_by_request_.end()) {
    job.repeats_step = first->second;
    if (const auto kept = unrecorded_steps_.find(first->second); kept != unrecorded_steps_.end())
      job.result = kept->second;
  } else if (!ended_at_) {
    return false;
  } else if (job.action.has_close()) {
    job.result = closing_step_;
  } else {
    job.result = absl::FailedPreconditionError(
        absl::StrCat("the session is closed", end_reason_->empty() ? "" : absl::StrCat(" (", *end_reason_, ")"),
                     ": launch a new one"));
  }
  return true;
}

void HostedSession::Work() {
  // The answer to the job that ends the session waits until the transcript is finished and the slot is free.
  std::function<void(const absl::Status&)> answer_last;
  while (const std::shared_ptr<Job> job = NextJob()) {
    absl::StatusOr<v1::Step> step = Run(*job);
    const std::lock_guard lock(mutex_);
    acting_ = false;
    if (step.ok()) {
      launched_ = true;
      if (step->has_viewport()) viewport_ = step->viewport();
      if (!job->request_id.empty() && step->index() != 0) steps_by_request_.emplace(job->request_id, step->index());
      if (!job->request_id.empty() && FindEvent(*step, v1::EVENT_KIND_NOT_RECORDED))
        unrecorded_steps_[step->index()] = *step;
    }
    if (step.ok() && job->action.has_close()) {
      closing_step_ = *step;
      end_reason_ = job->action.close().reason();
    } else if (!launched_) {
      end_reason_ = std::string(step.status().message());
    } else {
      job->result = std::move(step);
      changed_.notify_all();
      continue;
    }
    answer_last = [job, step](const absl::Status& finished) {
      job->result = step;
      if (step.ok() && !finished.ok() && !FindEvent(*step, v1::EVENT_KIND_NOT_RECORDED))
        NoteNotRecorded(finished, **job->result);
    };
  }

  std::unique_lock lock(mutex_);
  std::unique_ptr<Session> session = std::move(session_);
  const std::string reason = *end_reason_;
  lock.unlock();
  const absl::Status finished = session->Finish(reason);
  session.reset();
  setup_.slot.reset();
  setup_.on_end();

  lock.lock();
  ended_at_ = absl::Now();
  if (answer_last) answer_last(finished);
  for (const std::shared_ptr<Job>& job : std::exchange(queue_, {})) AnswerWithoutRunning(*job);
  changed_.notify_all();
}

std::shared_ptr<HostedSession::Job> HostedSession::NextJob() {
  const absl::Time expiry = absl::Now() + setup_.idle_timeout;
  std::unique_lock lock(mutex_);
  while (!end_reason_) {
    if (!queue_.empty()) {
      std::shared_ptr<Job> job = std::move(queue_.front());
      queue_.pop_front();
      acting_ = !AnswerWithoutRunning(*job);
      if (acting_) return job;
      changed_.notify_all();
    } else if (absl::Now() >= expiry) {
      end_reason_ = "it was idle for " + absl::FormatDuration(setup_.idle_timeout);
    } else {
      lock.unlock();
      session_->Idle(expiry);
      lock.lock();
    }
  }
  return nullptr;
}

absl::StatusOr<v1::Step> HostedSession::Run(const Job& job) {
  if (job.action.has_launch() && !setup_.slot) {
    ASSIGN_OR_RETURN(setup_.slot, setup_.capacity->Take());
  }
  const bool makes_step = session_->is_open() || !job.action.has_close();
  absl::StatusOr<v1::Step> step = session_->Act(job.action, job.arrived);
  if (!session_->is_open()) setup_.slot.reset();
  if (step.ok() && makes_step) setup_.on_step(*step);
  return step;
}

void HostedSession::End(absl::string_view reason) {
  const std::lock_guard lock(mutex_);
  if (end_reason_) return;
  end_reason_ = std::string(reason);
  if (acting_) session_->Cancel();
  session_->Wake();
}

void HostedSession::AwaitEnd() {
  std::call_once(joined_, [this] { thread_.join(); });
}

v1::Size HostedSession::viewport() const {
  const std::lock_guard lock(mutex_);
  return viewport_;
}

std::optional<absl::Time> HostedSession::ended_at() const {
  const std::lock_guard lock(mutex_);
  return ended_at_;
}

bool HostedSession::never_launched() const {
  const std::lock_guard lock(mutex_);
  return ended_at_ && !launched_;
}

}  // namespace retake
