#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "harness/network/answers.h"
#include "harness/network/worker_answers.h"
#include "harness/page/runtime.h"

namespace retake {

// Follows every request of a launch, and pauses each until it is delivered: by the gate, or by this class as soon as
// it has its answer if it bypasses the gate.
class Requests {
 public:
  Requests(PageContext& context, Tabs& tabs, Runtime& runtime, Sources& sources, Lines& lines, bool owns_browser);

  // Those that the page has yet to get.
  const OpenRequests& open() const { return open_; }

  // Gives the page a hop's answer or a service worker's, and holds the clock until it has been read.
  void Deliver(const std::shared_ptr<Request>& request);

  // Calls `listener` as the page is given the head of a streamed body.
  void OnStream(std::function<void(const Request&)> listener) { on_stream_ = std::move(listener); }

  // Ends the holds that wait for no more than the end of this step, or whose mocks are gone. Says whether there were
  // any.
  bool ReleaseHolds(bool step_is_over);

  const WorkerAnswers& worker_answers() const { return worker_answers_; }
  bool AwaitsTabsDocument() const;
  // Whether a service worker is to answer it.
  bool IsWithServiceWorker(const Request& request) const;
  // Whether a service worker has sent it.
  bool IsWorkers(const Request& request) const;
  Answers& answers() { return answers_; }

  // How many hops have been delivered since the last call.
  int TakeDeliveries() { return std::exchange(deliveries_, 0); }

  // When a server last answered.
  absl::Time last_answer() const { return last_answer_; }

  // Why a tab's document failed to load, if one has since the last call. Otherwise empty.
  std::string TakeDocumentFailure() { return std::exchange(document_failure_, ""); }

 private:
  std::shared_ptr<Request> Get(absl::string_view id);
  void Announce(const cdp::SessionId& session, const Json& event);
  void Pause(const cdp::SessionId& session, const Json& event);
  void Finish(const cdp::SessionId& session, const Json& event);
  // Takes whatever step the request is now ready for.
  void Progress(const std::shared_ptr<Request>& request);
  void LimitDocument(const std::shared_ptr<Request>& request);
  void GiveUpDocument(const std::shared_ptr<Request>& request);
  void PlaceScript(Request& request, const Json& initiator);
  void HurryWorker(const cdp::SessionId& worker);
  void ExpectMedia(const Request& request);
  void Conclude(const std::shared_ptr<Request>& request);
  bool ReleaseIf(absl::FunctionRef<bool(const Hold&)> is_over);
  void EndIf(absl::FunctionRef<bool(const Request&)> gone);

  PageContext& context_;
  Tabs& tabs_;
  Runtime& runtime_;
  Sources& sources_;
  const Secrets& secrets_;
  Answers answers_;
  OpenRequests open_;
  WorkerAnswers worker_answers_;
  // By request, the frames whose documents are on their way.
  std::map<std::string, std::string> documents_;
  int64_t announcements_ = 0;
  // By document and URL, the announcement of the script that a script is, or that imports it.
  absl::flat_hash_map<std::pair<std::string, std::string>, int64_t> script_roots_;
  // The sessions whose next XMLHttpRequest is a synchronous one.
  std::set<cdp::SessionId> about_to_block_;
  // The same, for one whose upload the page listens to.
  std::set<cdp::SessionId> about_to_upload_;
  std::function<void(const Request&)> on_stream_;
  int deliveries_ = 0;
  absl::Time last_answer_;
  std::string document_failure_;
};

}  // namespace retake
