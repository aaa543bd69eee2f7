#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "harness/network/request.h"
#include "harness/page/runtime.h"

namespace retake {

using OpenRequests = std::map<std::string, std::shared_ptr<Request>>;

// Follows the answers that service workers give to the page's requests on the virtual clock. Each stays in its worker
// until it is released, so that it can take its request's turn at the gate.
class WorkerAnswers {
 public:
  // `on_hurry` is called when IsHurried becomes true of a worker.
  WorkerAnswers(PageContext& context, Runtime& runtime, const OpenRequests& open,
                std::function<void(const cdp::SessionId& worker)> on_hurry);

  // Finds the requests of the answers that have begun. Call it after each announcement.
  void Match();

  // Whether a worker's own requests can wait for no tick: it is not yet active, or a request that cannot waits for it.
  bool IsHurried(const cdp::SessionId& worker) const;

  // Whether a worker has taken the request on, and whether it has the answer.
  bool IsTaken(const Request& request) const { return Find(request) != nullptr; }
  bool IsReady(const Request& request) const;

  // Gives the page the answer, which must be ready.
  void Release(const Request& request);

 private:
  struct Answer {
    World worker;
    int64_t id = 0;
    std::string method;
    std::string url;
    // Empty until it has been found.
    std::string request_id;
    bool ready = false;
    bool hurried = false;
  };

  const Answer* Find(const Request& request) const;
  void Hurry(Answer& answer);

  PageContext& context_;
  Runtime& runtime_;
  const OpenRequests& open_;
  std::function<void(const cdp::SessionId&)> on_hurry_;
  std::list<Answer> answers_;
  std::set<cdp::SessionId> active_workers_;
};

// The key in PageContext::expected of a request that is on its way to a service worker, or to the network.
inline std::string SendingKey(absl::string_view request_id) { return "sending " + std::string(request_id); }

}  // namespace retake
