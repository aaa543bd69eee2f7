#pragma once

#include <map>
#include <vector>

#include "harness/page/runtime.h"

namespace retake {

// Keeps a launch's service workers in step with the virtual clock. Their end is js/runtime/service_workers.js.
class ServiceWorkers {
 public:
  ServiceWorkers(PageContext& context, Runtime& runtime);

  bool empty() const { return running_.empty(); }
  void AnnouncePageTime();

  // The Probe of each, once its tasks have run. One that stays busy is left out, until it answers.
  absl::StatusOr<std::vector<std::pair<World, Json>>> Probe();

 private:
  PageContext& context_;
  Runtime& runtime_;
  std::vector<cdp::SessionId> running_;
  std::map<cdp::SessionId, cdp::Connection::Pending> unanswered_;
  // Those that have been posted to or by a worker, less those that have arrived.
  int64_t messages_under_way_ = 0;
};

}  // namespace retake
