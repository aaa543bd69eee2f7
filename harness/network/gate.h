#pragma once

#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "harness/network/requests.h"
#include "harness/page/clock.h"

namespace retake {

// Decides when the page gets each response: at the tick after its request, one at a time, in a fixed order, however
// long the server takes. A request that outlasts the gate's patience is parked, and is delivered at whichever tick
// follows its answer. The tape notes that tick, and a replay keeps to it.
//
// On the real clock the page gets each response as it comes, and the gate only makes the step wait for it.
class Gate {
 public:
  Gate(PageContext& context, Requests& requests, Clock& clock)
      : context_(context), requests_(requests), clock_(clock) {}

  // Delivers what is due at this tick. Says whether it delivered anything. `in_pause` is between two steps, when an
  // action may come at any moment, so servers get only a short wait.
  absl::StatusOr<bool> Pass(bool in_pause);

  // Whether a request waits for the next pass, and whether one of those keeps the step from ending.
  bool HasPending() const { return Next(context_.page_time() + 1, /*recurring_too=*/true) != nullptr; }
  bool KeepsStepGoing() const { return Next(context_.page_time() + 1, /*recurring_too=*/false) != nullptr; }

  // Whether a service worker has yet to answer a request of this step. One that mocks a server may take page time
  // over that, on its own timers or the page's.
  bool AwaitsServiceWorker() const { return !kept_by_service_worker_.empty(); }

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
  bool IsRecurring(const Request& request) const;
  absl::Status AwaitPause(const Request& request);
  // Gives service workers a moment after the clock has moved. Says whether one has answered.
  absl::StatusOr<bool> AwaitServiceWorkers();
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
  Clock& clock_;
  bool active_ = false;
  // These two are by Request::repeat_key.
  std::map<std::string, Tally> sent_in_step_;
  absl::flat_hash_set<std::string> recurring_;
  // The signatures of requests that were parked.
  absl::flat_hash_set<std::string> long_lived_;
  // The wall time that this step has spent on requests of those two kinds.
  absl::Duration spent_on_background_;
  // This step's requests that a service worker has kept.
  std::vector<std::shared_ptr<Request>> kept_by_service_worker_;
};

}  // namespace retake
