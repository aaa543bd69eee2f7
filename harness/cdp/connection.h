#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include "base/cancel.h"
#include "base/json.h"
#include "harness/cdp/transport.h"

namespace retake::cdp {

// Names an attached target. Empty for the browser itself.
using SessionId = std::string;

// A CDP client. It has no thread: listeners, callbacks and alarms run inside whichever call is waiting, in the
// order of the browser's messages. They must not wait themselves.
//
// A command that the browser refuses, or whose target goes away, fails with ABORTED, and the connection lives on.
// Any other error is final, and every later wait returns it.
class Connection {
 public:
  using Listener = std::function<void(const SessionId& session, const Json& params)>;
  using Callback = std::function<void(absl::StatusOr<Json> result)>;

  // A command whose result is yet to be awaited.
  struct Pending {
    std::string method;
    std::shared_ptr<std::optional<absl::StatusOr<Json>>> result;
  };

  Connection(std::shared_ptr<Inbox> inbox, std::unique_ptr<Transport> transport);

  // Listeners run in the order in which they were added. One that a listener adds hears only later events.
  void On(const std::string& event, Listener listener);
  void At(absl::Time time, std::function<void()> alarm);
  // Drops every listener, alarm and callback, and the checks given to ExcuseSilenceWhile and CancelWhen.
  void Forget();

  void Post(const SessionId& session, const std::string& method, JsonObject params = {}, Callback callback = {});
  Pending Send(const SessionId& session, const std::string& method, JsonObject params = {});
  absl::StatusOr<Json> Await(const Pending& pending);
  absl::StatusOr<Json> Call(const SessionId& session, const std::string& method, JsonObject params = {});

  // Waits until `done`, or else until `limit`, and says which. `what` ends the sentence "waiting for ...".
  absl::StatusOr<bool> WaitUntil(absl::FunctionRef<bool()> done, absl::Time limit, absl::string_view what);

  // Waits for something that only a stuck page would withhold.
  absl::Status Expect(absl::FunctionRef<bool()> done, absl::string_view what);

  // Every wait fails with DEADLINE_EXCEEDED once `allowed` has passed. Expect and Await fail after `unresponsive`.
  void Limit(absl::Duration allowed, absl::Duration unresponsive);
  // Allows as much again, from now.
  void RenewDeadline() { deadline_ = absl::Now() + allowed_; }
  absl::Duration allowed() const { return allowed_; }
  absl::Time deadline() const { return deadline_; }

  // While `excused` holds, silence is no sign of a stuck page.
  void ExcuseSilenceWhile(std::function<bool()> excused) { excused_ = std::move(excused); }

  // A wait that hears nothing from the browser fails with CANCELLED once `cancelled` holds.
  void CancelWhen(CancelCheck cancelled) { cancelled_ = std::move(cancelled); }

  void Fail(absl::Status status) { failure_.Update(std::move(status)); }
  const absl::Status& failure() const { return failure_; }

  // For other threads, to end a wait.
  const std::shared_ptr<Inbox>& inbox() const { return inbox_; }

 private:
  struct Outstanding {
    SessionId session;
    Callback callback;
  };

  // Handles one message or alarm, unless `limit` comes first.
  void Pump(absl::Time limit);
  void Dispatch(const Json& message);
  void AbandonCallsTo(const SessionId& session);

  std::shared_ptr<Inbox> inbox_;
  std::unique_ptr<Transport> transport_;
  int64_t last_id_ = 0;
  std::map<int64_t, Outstanding> outstanding_;
  absl::flat_hash_map<std::string, std::vector<std::shared_ptr<Listener>>> listeners_;
  std::multimap<absl::Time, std::function<void()>> alarms_;
  absl::Duration allowed_ = absl::InfiniteDuration();
  absl::Duration unresponsive_ = absl::InfiniteDuration();
  absl::Time deadline_ = absl::InfiniteFuture();
  std::function<bool()> excused_;
  CancelCheck cancelled_;
  absl::Status failure_;
};

// OK in place of ABORTED: for commands whose target may rightly be gone.
inline absl::Status UnlessGone(const absl::Status& status) {
  return absl::IsAborted(status) ? absl::OkStatus() : status;
}

}  // namespace retake::cdp
