#include "harness/page/hidden_tab.h"

#include <algorithm>

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

namespace retake {

HiddenTab::~HiddenTab() {
  cdp::Inbox& inbox = *context_.cdp.inbox();
  std::vector<std::string> others;
  for (auto& [message, text] : received_) {
    if (!IsOwn(message)) others.push_back(std::move(text));
  }
  for (auto text = inbox.Pop(absl::Now()); text.ok() && text->has_value(); text = inbox.Pop(absl::Now())) {
    others.push_back(**std::move(text));
  }
  for (std::string& text : others) inbox.Push(std::move(text));
}

absl::Status HiddenTab::Open(JsonObject where) {
  where["url"] = "about:blank";
  where["hidden"] = true;
  context_.cdp.Post("", "Target.createTarget", std::move(where));
  while (target_.empty()) {
    ASSIGN_OR_RETURN(const Json message, Receive());
    target_ = message["result"]["targetId"].text();
  }
  context_.cdp.Post("", "Target.attachToTarget", {{"targetId", target_}, {"flatten", true}});
  while (session_.empty()) {
    ASSIGN_OR_RETURN(const Json message, Receive());
    session_ = message["result"]["sessionId"].text();
  }
  for (const auto& [message, text] : received_) {
    if (IsOwn(message) && message["params"]["waitingForDebugger"].boolean()) {
      context_.cdp.Post(message["params"]["sessionId"].text(), "Runtime.runIfWaitingForDebugger");
    }
  }
  Post("Fetch.enable");
  Post("Network.enable");
  Post("Network.setBypassServiceWorker", {{"bypass", true}});
  return Drain().status();
}

absl::StatusOr<Json> HiddenTab::Evaluate(const std::string& origin, const std::string& expression) {
  Post("Page.navigate", {{"url", origin}});
  RETURN_IF_ERROR(Drain().status());
  Post("Runtime.evaluate", {{"expression", expression}, {"awaitPromise", true}, {"returnByValue", true}});
  ASSIGN_OR_RETURN(const Json answer, Drain());
  if (answer["exceptionDetails"].exists()) return absl::AbortedError(answer["result"]["description"].view());
  return answer["result"]["value"];
}

absl::Status HiddenTab::Close() {
  context_.cdp.Post("", "Target.closeTarget", {{"targetId", target_}});
  for (;;) {
    ASSIGN_OR_RETURN(const Json message, Receive());
    if (message["method"].view() == "Target.detachedFromTarget" && message["params"]["sessionId"].view() == session_) {
      return absl::OkStatus();
    }
  }
}

absl::StatusOr<Json> HiddenTab::Receive() {
  cdp::Connection& cdp = context_.cdp;
  RETURN_IF_ERROR(cdp.failure());
  // Between steps there is no deadline.
  const absl::Duration allowed = absl::Milliseconds(context_.settings.step_timeout_ms());
  const absl::Time limit = std::min(cdp.deadline(), absl::Now() + allowed);
  auto text = cdp.inbox()->Pop(limit);
  while (text.ok() && !text->has_value() && absl::Now() < limit) text = cdp.inbox()->Pop(limit);  // It was nudged.
  if (text.ok() && !text->has_value()) text = absl::DeadlineExceededError("the browser did not answer in time");
  absl::StatusOr<Json> message = text.ok() ? Json::Parse(**text) : text.status();
  if (!message.ok()) {
    cdp.Fail(message.status());
    return message;
  }
  received_.emplace_back(*message, **std::move(text));
  if ((*message)["method"].view() == "Fetch.requestPaused" && !session_.empty() &&
      (*message)["sessionId"].view() == session_) {
    Post("Fetch.fulfillRequest",
         {{"requestId", (*message)["params"]["requestId"].text()},
          {"responseCode", 200},
          {"responseHeaders", JsonArray{JsonObject{{"name", "Content-Type"}, {"value", "text/html"}}}},
          {"body", absl::Base64Escape("<link rel=icon href=data:,>")}});
  }
  return message;
}

void HiddenTab::Post(const std::string& method, JsonObject params) {
  ++unanswered_;
  context_.cdp.Post(session_, method, std::move(params));
}

absl::StatusOr<Json> HiddenTab::Drain() {
  absl::Status status;
  Json result;
  while (unanswered_ > 0) {
    ASSIGN_OR_RETURN(const Json message, Receive());
    if (message["sessionId"].view() != session_ || !message["id"].exists()) continue;
    --unanswered_;
    result = message["result"];
    if (message["error"].exists()) status.Update(absl::AbortedError(message["error"]["message"].view()));
  }
  RETURN_IF_ERROR(status);
  return result;
}

// Messages must be asked about in the order of their arrival.
bool HiddenTab::IsOwn(const Json& message) {
  const Json event = message["params"];
  if (!target_.empty() && event["targetInfo"]["targetId"].view() == target_ && event["sessionId"].exists()) {
    sessions_.insert(event["sessionId"].text());
  }
  return sessions_.contains(message["sessionId"].text()) || sessions_.contains(event["sessionId"].text());
}

}  // namespace retake
