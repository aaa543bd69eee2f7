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
// How many requests of its own a service worker may make, within one tick, for an answer.
constexpr int kMaxErrands = 100;

bool IsHeld(const Request& request, int64_t page_time) {
  const Hold& hold = request.hop->hold;
  return hold.is_open_ended() || (hold.delay_ms > 0 && page_time < request.sent_at + hold.delay_ms);
}

// The first in order of the requests that `fits`. Null if there is none.
std::shared_ptr<Request> FirstInOrder(const OpenRequests& open, absl::FunctionRef<bool(const Request&)> fits) {
  std::shared_ptr<Request> first;
  for (const auto& [id, request] : open) {
    if ((!first || request->order < first->order) && fits(*request)) first = request;
  }
  return first;
}

}  // namespace

absl::StatusOr<bool> Gate::Pass(bool in_pause) {
  bool delivered = false;
  const int64_t page_time = context_.page_time() + (context_.is_virtual() ? 0 : 1);
  while (const std::shared_ptr<Request> request = Next(page_time, /*recurring_too=*/true)) {
    if (request->is_import() && context_.is_virtual()) {
      ASSIGN_OR_RETURN(const bool together, DeliverImports(*request, page_time, in_pause));
      delivered = delivered || together;
      if (!HasTurn(*request, page_time)) continue;
    }
    ASSIGN_OR_RETURN(const bool answered, TakeTurn(request, in_pause));
    if (answered) RETURN_IF_ERROR(Deliver(request));
    delivered = delivered || answered;
  }
  ASSIGN_OR_RETURN(const bool late, DeliverLateAnswers());
  return (requests_.TakeDeliveries() > 0 && !context_.is_virtual()) || delivered || late;
}

// The last is left to go alone. So their script runs after any other that these complete.
absl::StatusOr<bool> Gate::DeliverImports(const Request& first, int64_t page_time, bool in_pause) {
  std::vector<std::shared_ptr<Request>> imports;
  for (const auto& [id, request] : requests_.open()) {
    if (request->is_import() && std::get<2>(request->order) == std::get<2>(first.order) && HasTurn(*request, page_time))
      imports.push_back(request);
  }
  std::ranges::sort(imports, {}, &Request::order);
  imports.pop_back();
  bool delivered = false;
  for (const std::shared_ptr<Request>& request : imports) {
    if (!HasTurn(*request, page_time)) continue;
    ASSIGN_OR_RETURN(const bool answered, TakeTurn(request, in_pause));
    if (answered && IsReady(*request)) requests_.Deliver(request);
    delivered = delivered || answered;
  }
  if (!delivered) return false;
  active_ = true;
  RETURN_IF_ERROR(clock_.Flush(/*with_motion=*/false).status());
  return true;
}

bool Gate::IsReady(const Request& request) const {
  if (request.delivery != Request::kInTurn || request.has_ended()) return false;
  return request.hop ? request.hop->state == Hop::kAnswered : requests_.worker_answers().IsReady(request);
}

absl::StatusOr<bool> Gate::TakeTurn(const std::shared_ptr<Request>& request, bool in_pause) {
  if (request->state == Request::kHeld) {
    request->state = Request::kWaiting;
    if (context_.is_virtual()) request->hop->paused_at = absl::Now();
  } else if (!IsRecurring(*request) && !in_pause) {
    sent_in_step_[request->repeat_key] = {sent_in_step_[request->repeat_key].count + 1, request->label};
  }
  RETURN_IF_ERROR(AwaitPause(*request));
  if (request->state != Request::kWaiting) return true;
  if (!request->hop) {
    request->state = Request::kParked;
    return requests_.worker_answers().IsTaken(*request) ? AwaitServiceWorker(*request, in_pause) : false;
  }
  requests_.answers().Open(*request);
  if (!IsHeld(*request, context_.page_time())) return AwaitAnswer(*request, in_pause);
  request->state = Request::kHeld;
  // It may never be delivered.
  if (request->hop->hold.is_open_ended()) requests_.answers().Tape(*request->hop);
  return false;
}

absl::Status Gate::Deliver(const std::shared_ptr<Request>& request) {
  active_ = active_ || !IsRecurring(*request);
  if (!IsReady(*request)) return absl::OkStatus();
  const bool is_streamed = request->hop && request->hop->is_streamed();
  requests_.Deliver(request);
  RETURN_IF_ERROR(clock_.Flush(/*with_motion=*/false).status());
  // A body that ends in time then has the same place in the order, however slowly it came.
  return is_streamed ? streams_.Drain(request->id) : absl::OkStatus();
}

absl::StatusOr<bool> Gate::DeliverLateAnswers() {
  std::vector<std::shared_ptr<Request>> late;
  for (const auto& [id, request] : requests_.open()) {
    if (request->state == Request::kParked && request->delivery == Request::kInTurn) late.push_back(request);
  }
  std::ranges::sort(late, {}, &Request::order);
  bool delivered = false;
  for (const std::shared_ptr<Request>& request : late) {
    if (request->state != Request::kParked) continue;
    if (requests_.worker_answers().IsReady(*request)) {
      RETURN_IF_ERROR(Deliver(request));
      delivered = true;
    }
    if (request->state != Request::kParked || !request->hop) continue;
    if (!request->hop->is_open()) Park(*request, /*report=*/false);
    requests_.answers().Reroute(*request);
    const v1::Exchange* recorded = request->hop->played.recorded;
    const int64_t delay = recorded != nullptr ? recorded->delivered_tick() - recorded->sent_tick() : 0;
    if (context_.page_time() - request->sent_at < delay || IsHeld(*request, context_.page_time())) continue;
    // A stream from the tape goes by way of the proxy.
    const auto is_back = [&] { return !request->hop || request->hop->state != Hop::kSent || request->has_ended(); };
    if (recorded != nullptr)
      RETURN_IF_ERROR(context_.cdp.WaitUntil(is_back, absl::Now() + kStartWait, request->label).status());
    if (!request->hop || request->hop->state != Hop::kAnswered) continue;
    RETURN_IF_ERROR(Deliver(request));
    delivered = true;
  }
  return delivered;
}

int64_t Gate::NextDelayed(bool awaited_only) const {
  int64_t next = PendingWork::kNever;
  for (const auto& [id, request] : requests_.open()) {
    if (request->state != Request::kHeld || !request->hop || request->hop->hold.is_open_ended()) continue;
    if (awaited_only && (request->sent_at <= given_up_at_ || IsRecurring(*request))) continue;
    next = std::min(next, std::max<int64_t>(0, request->sent_at + request->hop->hold.delay_ms - context_.page_time()));
  }
  return next;
}

bool Gate::AwaitsServer() const {
  return std::ranges::any_of(requests_.open(), [](const auto& entry) {
    const Request& request = *entry.second;
    return request.state == Request::kParked && request.hop && request.hop->route == Sources::kLive;
  });
}

bool Gate::HasLateAnswer() const {
  return std::ranges::any_of(requests_.open(), [](const auto& entry) {
    const Request& request = *entry.second;
    return request.state == Request::kParked && request.hop && request.hop->route == Sources::kLive &&
           request.hop->state == Hop::kAnswered && request.delivery == Request::kInTurn;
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
  if (at_limit && NextDelayed(/*awaited_only=*/true) != PendingWork::kNever) busy.emplace_back("a delayed response");
  if (at_limit && AwaitsServiceWorker()) busy.emplace_back("a service worker's answer");
  if (at_limit) given_up_at_ = context_.page_time();
  spent_on_background_ = {};
  return busy;
}

std::shared_ptr<Request> Gate::Next(int64_t page_time, bool recurring_too) const {
  return FirstInOrder(requests_.open(), [&](const Request& request) {
    return HasTurn(request, page_time) && (recurring_too || !IsRecurring(request));
  });
}

bool Gate::HasTurn(const Request& request, int64_t page_time) const {
  if (request.delivery == Request::kAtOnce || (request.hop && request.hop->state == Hop::kDelivered)) return false;
  if (request.state == Request::kHeld) return !IsHeld(request, context_.page_time());
  return request.state == Request::kWaiting && request.sent_at < page_time;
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
  const auto paused = [&] {
    return request.hop || request.state != Request::kWaiting || requests_.worker_answers().IsTaken(request);
  };
  // Its preflight, or the service worker that answers it, may be waiting for a server.
  const auto is_errand = [](const auto& entry) {
    return entry.second->hop && entry.second->delivery == Request::kAtOnce;
  };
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

bool Gate::AwaitsServiceWorker() const {
  return std::ranges::any_of(requests_.open(), [&](const auto& entry) {
    const Request& request = *entry.second;
    return request.state == Request::kParked && request.sent_at > given_up_at_ && !IsRecurring(request) &&
           requests_.IsWithServiceWorker(request);
  });
}

absl::StatusOr<bool> Gate::AwaitServiceWorker(const Request& request, bool in_pause) {
  const auto is_ready = [&] { return request.has_ended() || requests_.worker_answers().IsReady(request); };
  const auto next_errand = [&] {
    return FirstInOrder(requests_.open(), [&](const Request& other) {
      return requests_.IsWorkers(other) && HasTurn(other, context_.page_time() + 1);
    });
  };
  for (int errands = 0; errands < kMaxErrands; ++errands) {
    RETURN_IF_ERROR(clock_.Flush(/*with_motion=*/false).status());
    // What passes through a port is the one thing that the clock cannot wait for.
    if (!is_ready() && !next_errand()) RETURN_IF_ERROR(PollAndFlush(context_, clock_, is_ready, request.label));
    const std::shared_ptr<Request> errand = is_ready() ? nullptr : next_errand();
    if (!errand) break;
    ASSIGN_OR_RETURN(const bool answered, TakeTurn(errand, in_pause));
    if (answered) RETURN_IF_ERROR(Deliver(errand));
  }
  return is_ready();
}

absl::StatusOr<bool> Gate::AwaitAnswer(Request& request, bool in_pause) {
  if (const v1::Exchange* recorded = request.hop->played.recorded;
      recorded && (recorded->late() || !recorded->has_delivered_tick())) {
    Park(request, recorded->reported_busy());
    return false;
  }

  const absl::Time start = absl::Now();
  const bool in_background = in_pause || IsRecurring(request) ||
                             (request.sent_at != context_.acted_at && long_lived_.contains(request.signature));
  const auto answered = [&, order = request.order] {
    return request.state != Request::kWaiting || request.order != order || !request.hop ||
           request.hop->state >= (request.delivery == Request::kInTurn ? Hop::kAnswered : Hop::kDelivered);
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
  request.state = Request::kParked;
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
