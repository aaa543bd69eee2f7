#pragma once

#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "harness/network/requests.h"
#include "harness/network/streams.h"
#include "harness/page/clock.h"

namespace retake {

// Decides when the page gets each response: at the tick after its request, one at a time, in a fixed order, however
// long the server takes. A request that outlasts the gate's patience is parked, and is delivered at whichever tick
// follows its answer. The tape notes that tick, and a replay keeps to it.
//
// On the real clock the page gets each response as it comes, and the gate only makes the step wait for it.
class Gate {
 public:
  Gate(PageContext& context, Requests& requests, Streams& streams, Clock& clock)
      : context_(context), requests_(requests), streams_(streams), clock_(clock) {}

  // Delivers what is due at this tick. Says whether it delivered anything. `in_pause` is between two steps, when an
  // action may come at any moment, so servers get only a short wait.
  absl::StatusOr<bool> Pass(bool in_pause);

  // Whether a request waits for the next pass, and whether one of those keeps the step from ending.
  bool HasPending() const { return Next(context_.page_time() + 1, /*recurring_too=*/true) != nullptr; }
  bool KeepsStepGoing() const { return Next(context_.page_time() + 1, /*recurring_too=*/false) != nullptr; }

  // The page time until a delayed answer is due: any, or one that keeps the step going. PendingWork::kNever for none.
  int64_t NextDelayed(bool awaited_only) const;

  // Lets go of the answers that mocks hold back until this step is otherwise over. Says whether there were any.
  bool ReleaseHolds() { return requests_.ReleaseHolds(/*step_is_over=*/true); }

  // Whether a service worker has yet to answer a request of this step. One that mocks a server may take page time
  // over that, on its own timers or the page's.
  bool AwaitsServiceWorker() const;

  // Whether a server has yet to answer a parked request.
  bool AwaitsServer() const;
  // Whether one has, and the page is yet to get the answer.
  bool HasLateAnswer() const;

  // Whether a response that keeps the step going has been delivered since the last call.
  bool TakeActivity() { return std::exchange(active_, false); }

  // At its limit, a step retires the requests that kept recurring, and they hold no later step. Returns their names.
  std::vector<std::string> EndStep(bool at_limit);

 private:
  // The first in order of the requests that were sent before `page_time`.
  std::shared_ptr<Request> Next(int64_t page_time, bool recurring_too) const;
  bool HasTurn(const Request& request, int64_t page_time) const;
  // Opens a request at its turn, and waits for its answer. Says whether that is to be delivered now.
  absl::StatusOr<bool> TakeTurn(const std::shared_ptr<Request>& request, bool in_pause);
  bool IsReady(const Request& request) const;
  // Delivers together the static imports that have their turn, of the same script as `first`. Says whether there were
  // any.
  absl::StatusOr<bool> DeliverImports(const Request& first, int64_t page_time, bool in_pause);
  absl::Status Deliver(const std::shared_ptr<Request>& request);
  // Says whether there were any.
  absl::StatusOr<bool> DeliverLateAnswers();
  bool IsRecurring(const Request& request) const;
  absl::Status AwaitPause(const Request& request);
  // Gives service workers the answers to their own requests, until one has the answer to this. Says whether it has.
  absl::StatusOr<bool> AwaitServiceWorker(const Request& request, bool in_pause);
  // Says whether the answer came in time.
  absl::StatusOr<bool> AwaitAnswer(Request& request, bool in_pause);
  void Park(Request& request, bool report);
  // Until when the step waits for a request that it began to wait for at `since`.
  absl::Time Patience(const Request& request, absl::Time since) const;

  struct Tally {
    int count = 0;
    std::string label;
  };

  PageContext& context_;
  Requests& requests_;
  Streams& streams_;
  Clock& clock_;
  bool active_ = false;
  // A delayed answer, or a service worker's, to a request from before this page time keeps no step going.
  int64_t given_up_at_ = -1;
  // These two are by Request::repeat_key.
  std::map<std::string, Tally> sent_in_step_;
  absl::flat_hash_set<std::string> recurring_;
  // The signatures of requests that were parked.
  absl::flat_hash_set<std::string> long_lived_;
  // The wall time that this step has spent on requests of those two kinds.
  absl::Duration spent_on_background_;
};

}  // namespace retake
