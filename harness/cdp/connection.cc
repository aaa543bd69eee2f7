#include "harness/cdp/connection.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include <absl/strings/str_cat.h>
#include <absl/time/clock.h>

#include "base/text.h"

namespace retake::cdp {
namespace {

void Trace(absl::string_view arrow, absl::string_view message) {
  static const bool enabled = std::getenv("RETAKE_TRACE_CDP") != nullptr;
  if (!enabled) return;
  std::cerr << absl::StrCat(absl::FormatTime("%E4S", absl::Now(), absl::UTCTimeZone()), arrow, Shorten(message, 600),
                            "\n");
}

}  // namespace

Connection::Connection(std::shared_ptr<Inbox> inbox, std::unique_ptr<Transport> transport)
    : inbox_(std::move(inbox)), transport_(std::move(transport)) {
  Forget();
}

void Connection::Forget() {
  listeners_.clear();
  alarms_.clear();
  outstanding_.clear();
  excused_ = nullptr;
  cancelled_ = nullptr;
  On("Target.detachedFromTarget",
     [this](const SessionId&, const Json& params) { AbandonCallsTo(params["sessionId"].text()); });
}

void Connection::On(const std::string& event, Listener listener) {
  listeners_[event].push_back(std::make_shared<Listener>(std::move(listener)));
}

void Connection::At(absl::Time time, std::function<void()> alarm) { alarms_.emplace(time, std::move(alarm)); }

void Connection::Post(const SessionId& session, const std::string& method, JsonObject params, Callback callback) {
  JsonObject command{{"id", ++last_id_}, {"method", method}};
  if (!session.empty()) command["sessionId"] = session;
  command["params"] = std::move(params);
  if (callback) outstanding_[last_id_] = {session, std::move(callback)};
  std::string message = SerializeJson(std::move(command));
  Trace(" > ", message);
  transport_->Send(std::move(message));
}

Connection::Pending Connection::Send(const SessionId& session, const std::string& method, JsonObject params) {
  auto slot = std::make_shared<std::optional<absl::StatusOr<Json>>>();
  Post(session, method, std::move(params), [slot](absl::StatusOr<Json> result) { *slot = std::move(result); });
  return {method, slot};
}

absl::StatusOr<Json> Connection::Await(const Pending& pending) {
  RETURN_IF_ERROR(Expect([&] { return pending.result->has_value(); }, absl::StrCat("an answer to ", pending.method)));
  return **pending.result;
}

absl::StatusOr<Json> Connection::Call(const SessionId& session, const std::string& method, JsonObject params) {
  return Await(Send(session, method, std::move(params)));
}

absl::StatusOr<bool> Connection::WaitUntil(absl::FunctionRef<bool()> done, absl::Time limit, absl::string_view what) {
  while (failure_.ok()) {
    if (done()) return true;
    const absl::Time now = absl::Now();
    if (now >= deadline_) {
      Fail(absl::DeadlineExceededError(
          absl::StrCat("the step passed its deadline of ", absl::FormatDuration(allowed_), ", waiting for ", what)));
    } else if (now >= limit) {
      return false;
    } else {
      Pump(std::min(limit, deadline_));
    }
  }
  return failure_;
}

absl::Status Connection::Expect(absl::FunctionRef<bool()> done, absl::string_view what) {
  for (bool excused = true; excused;) {
    excused = false;
    const auto watch = [&] {
      excused = excused || (excused_ && excused_());
      return done();
    };
    ASSIGN_OR_RETURN(const bool came, WaitUntil(watch, absl::Now() + unresponsive_, what));
    if (came) return absl::OkStatus();
  }
  Fail(absl::DeadlineExceededError(absl::StrCat("the page did not respond for ", absl::FormatDuration(unresponsive_),
                                                ", as when a script never ends; was waiting for ", what)));
  return failure_;
}

void Connection::Limit(absl::Duration allowed, absl::Duration unresponsive) {
  allowed_ = allowed;
  unresponsive_ = unresponsive;
  deadline_ = absl::Now() + allowed;
}

void Connection::Pump(absl::Time limit) {
  if (!alarms_.empty()) {
    if (alarms_.begin()->first <= absl::Now()) return alarms_.extract(alarms_.begin()).mapped()();
    limit = std::min(limit, alarms_.begin()->first);
  }
  if (cancelled_) limit = std::min(limit, absl::Now() + kCancelCheckInterval);
  const absl::StatusOr<std::optional<std::string>> text = inbox_->Pop(limit);
  if (!text.ok()) return Fail(text.status());
  if (!text->has_value()) {
    if (cancelled_ && cancelled_()) Fail(CancelledStatus());
    return;
  }
  Trace(" < ", **text);
  const absl::StatusOr<Json> message = Json::Parse(**text);
  if (!message.ok()) return Fail(absl::UnavailableError(absl::StrCat("the browser sent ", message.status().message())));
  Dispatch(*message);
}

void Connection::Dispatch(const Json& message) {
  if (message["id"].exists()) {
    const auto call = outstanding_.extract(message["id"].integer());
    if (!call) return;
    const Json error = message["error"];
    if (error.exists()) return call.mapped().callback(absl::AbortedError(error["message"].view()));
    return call.mapped().callback(message["result"]);
  }
  const auto found = listeners_.find(message["method"].view());
  if (found == listeners_.end()) return;
  const SessionId session = message["sessionId"].text();
  // A copy, since a listener may call On, which moves the lists.
  const std::vector<std::shared_ptr<Listener>> listeners = found->second;
  for (const std::shared_ptr<Listener>& listener : listeners) (*listener)(session, message["params"]);
}

void Connection::AbandonCallsTo(const SessionId& session) {
  for (auto call = outstanding_.begin(); call != outstanding_.end();) {
    const auto current = call++;
    if (current->second.session != session) continue;
    outstanding_.extract(current).mapped().callback(absl::AbortedError("the page closed"));
  }
}

}  // namespace retake::cdp
