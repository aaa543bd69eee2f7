#include "harness/network/gate.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "harness/network/server_wait.h"

namespace retake {
namespace {

// All that a step spends on polls and on requests like one that was parked before.
constexpr absl::Duration kBackgroundAllowance = absl::Milliseconds(250);
// An announced request that the browser has not started by then is queued behind a parked one.
constexpr absl::Duration kStartWait = absl::Seconds(1);
constexpr absl::Duration kServiceWorkerWait = absl::Milliseconds(100);

}  // namespace

absl::StatusOr<bool> Gate::Pass(bool in_pause) {
  ASSIGN_OR_RETURN(bool delivered, AwaitServiceWorkers());
  const auto deliver = [&](const std::shared_ptr<Request>& request) {
    delivered = true;
    active_ = active_ || !IsRecurring(*request);
    if (request->bypasses_gate || request->ended) return absl::OkStatus();
    requests_.Deliver(request);
    return clock_.Flush(/*with_motion=*/false).status();
  };

  const int64_t page_time = context_.page_time() + (context_.is_virtual() ? 0 : 1);
  while (const std::shared_ptr<Request> request = Next(page_time, /*recurring_too=*/true)) {
    if (!IsRecurring(*request) && !in_pause)
      sent_in_step_[request->repeat_key] = {sent_in_step_[request->repeat_key].count + 1, request->label};
    RETURN_IF_ERROR(AwaitPause(*request));
    ASSIGN_OR_RETURN(const bool answered, AwaitAnswer(*request, in_pause));
    if (answered) RETURN_IF_ERROR(deliver(request));
    if (!answered && !request->hop && requests_.MayReachServiceWorker()) kept_by_service_worker_.push_back(request);
  }

  std::vector<std::shared_ptr<Request>> late;
  for (const auto& [id, request] : requests_.open()) {
    if (request->parked && request->hop && !request->hop->delivered && !request->bypasses_gate) late.push_back(request);
  }
  std::ranges::sort(late, {}, &Request::order);
  for (const std::shared_ptr<Request>& request : late) {
    if (request->ended) continue;
    if (!request->hop->opened) Park(*request, /*report=*/false);
    requests_.answers().Reroute(*request);
    const v1::Exchange* recorded = request->hop->played.recorded;
    const int64_t delay = recorded != nullptr ? recorded->delivered_tick() - recorded->sent_tick() : 0;
    if (request->hop->answered && context_.page_time() - request->sent_at >= delay) RETURN_IF_ERROR(deliver(request));
  }
  return (requests_.TakeDeliveries() > 0 && !context_.is_virtual()) || delivered;
}

bool Gate::AwaitsServer() const {
  return std::ranges::any_of(requests_.open(), [](const auto& entry) {
    return entry.second->parked && entry.second->hop && entry.second->hop->route == Sources::kLive;
  });
}

bool Gate::HasLateAnswer() const {
  return std::ranges::any_of(requests_.open(), [](const auto& entry) {
    const Request& request = *entry.second;
    return request.parked && request.hop && request.hop->route == Sources::kLive && request.hop->answered &&
           !request.hop->delivered && !request.bypasses_gate && !request.ended;
  });
}

std::vector<std::string> Gate::EndStep(bool at_limit) {
  std::vector<std::string> busy;
  for (const auto& [repeat_key, tally] : std::exchange(sent_in_step_, {})) {
    if (!at_limit || tally.count < 2) continue;
    recurring_.insert(repeat_key);
    busy.push_back(absl::StrCat("repeated requests such as ", tally.label));
  }
  if (const auto next = Next(context_.page_time() + 1, /*recurring_too=*/false); next && at_limit)
    busy.push_back(next->label);
  spent_on_background_ = {};
  for (const std::shared_ptr<Request>& request : std::exchange(kept_by_service_worker_, {}))
    busy.push_back(request->label);
  return busy;
}

std::shared_ptr<Request> Gate::Next(int64_t page_time, bool recurring_too) const {
  std::shared_ptr<Request> first;
  for (const auto& [id, request] : requests_.open()) {
    if (!request->announced || !request->awaited || request->parked || request->sent_at >= page_time) continue;
    if ((request->hop && request->hop->delivered) || (!recurring_too && IsRecurring(*request))) continue;
    if (!first || request->order < first->order) first = request;
  }
  return first;
}

// What the action itself sends is always waited for.
bool Gate::IsRecurring(const Request& request) const {
  return request.sent_at != context_.acted_at && recurring_.contains(request.repeat_key);
}

absl::Time Gate::Patience(const Request& request, absl::Time since) const {
  if (context_.settling.disabled()) return since;
  // An answer frees a connection, for which the others may have been queued.
  if (context_.is_virtual()) since = std::max(since, requests_.last_answer());
  const absl::Duration wait =
      request.essential ? absl::InfiniteDuration() : absl::Milliseconds(context_.settling.response_wait_ms());
  return std::min(since + wait, EndOfServerWaits(context_));
}

absl::Status Gate::AwaitPause(const Request& request) {
  const auto paused = [&] { return request.hop || request.ended || !request.announced; };
  // Its preflight, or the service worker that answers it, may be waiting for a server.
  const auto is_errand = [](const auto& entry) { return entry.second->hop && !entry.second->awaited; };
  const absl::Time start = absl::Now();
  for (absl::Time progress = start; absl::Now() < std::min(progress + kStartWait, Patience(request, start));) {
    ASSIGN_OR_RETURN(const bool came,
                     context_.cdp.WaitUntil(paused, absl::Now() + absl::Milliseconds(5), request.label));
    if (came) break;
    RETURN_IF_ERROR(clock_.Flush(/*with_motion=*/false).status());
    if (std::ranges::any_of(requests_.open(), is_errand)) progress = absl::Now();
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> Gate::AwaitServiceWorkers() {
  const auto is_over = [](const std::shared_ptr<Request>& request) { return request->ended || request->hop; };
  const auto any_is_over = [&] { return std::ranges::any_of(kept_by_service_worker_, is_over); };
  const auto waiting = context_.timer.During(StepTimer::kNetwork);
  for (const absl::Time end = absl::Now() + kServiceWorkerWait;
       AwaitsServiceWorker() && !any_is_over() && absl::Now() < end;) {
    RETURN_IF_ERROR(PollAndFlush(context_, clock_, any_is_over, "a service worker"));
  }
  const bool answered = std::erase_if(kept_by_service_worker_, is_over) > 0;
  active_ = active_ || answered;
  return answered;
}

absl::StatusOr<bool> Gate::AwaitAnswer(Request& request, bool in_pause) {
  const auto over = [&] { return request.ended || !request.announced; };
  if (over()) return true;
  if (!request.hop) {
    request.parked = true;
    return false;
  }
  requests_.answers().Open(request);
  if (const v1::Exchange* recorded = request.hop->played.recorded;
      recorded && (recorded->late() || !request.hop->answered)) {
    Park(request, recorded->reported_busy());
    return false;
  }

  const absl::Time start = absl::Now();
  const bool in_background = in_pause || IsRecurring(request) ||
                             (request.sent_at != context_.acted_at && long_lived_.contains(request.signature));
  const auto answered = [&, order = request.order] {
    return over() || request.order != order || !request.hop ||
           (request.bypasses_gate ? request.hop->delivered : request.hop->answered);
  };
  const auto limit = [&, paused_at = request.hop->paused_at] {
    return in_background ? start + kBackgroundAllowance - spent_on_background_ : Patience(request, paused_at);
  };
  const auto waiting = context_.timer.During(StepTimer::kNetwork);
  while (!answered() && absl::Now() < limit())
    RETURN_IF_ERROR(context_.cdp.WaitUntil(answered, limit(), request.label).status());
  if (in_background && !in_pause) spent_on_background_ += absl::Now() - start;
  if (answered()) return true;
  if (!context_.settling.disabled() && !in_pause) long_lived_.insert(request.signature);
  Park(request, /*report=*/!in_background && !context_.settling.disabled());
  return false;
}

void Gate::Park(Request& request, bool report) {
  requests_.answers().Open(request);
  request.parked = true;
  v1::Exchange& exchange = request.hop->message.exchange;
  exchange.set_late(true);
  exchange.set_reported_busy(report);
  requests_.answers().Tape(*request.hop);
  if (!report) return;
  context_.journal.Note(v1::EVENT_KIND_STILL_BUSY,
                        absl::StrCat(request.label, " has had no answer; later steps do not wait for it"),
                        exchange.url());
}

}  // namespace retake
