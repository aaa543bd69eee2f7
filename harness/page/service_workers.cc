#include "harness/page/service_workers.h"

#include <algorithm>

namespace retake {
namespace {

constexpr char kWorkerMessage[] = "a message to or from a service worker";
// Its receiver may be gone, or may not listen yet.
constexpr absl::Duration kMessageWait = absl::Seconds(1);
constexpr absl::Duration kBusyWorkerWait = absl::Seconds(5);

}  // namespace

ServiceWorkers::ServiceWorkers(PageContext& context, Runtime& runtime) : context_(context), runtime_(runtime) {
  runtime.On("serviceWorkerStarted", [this](const World& from, auto&) { running_.push_back(from.session); });
  runtime.On("workerMessage", [this](auto&, const Json& message) {
    messages_under_way_ += message["underWay"].integer();
    if (messages_under_way_ <= 0) return context_.expected.Meet(kWorkerMessage);
    context_.expected.AddUnreported(kWorkerMessage, kMessageWait);
  });
  // This is how the browser says that a worker has stopped.
  context_.cdp.On("Inspector.targetCrashed", [this](auto& session, auto&) { std::erase(running_, session); });
  context_.cdp.On("Target.detachedFromTarget",
                  [this](auto&, const Json& event) { std::erase(running_, event["sessionId"].text()); });
}

void ServiceWorkers::AnnouncePageTime() {
  messages_under_way_ = 0;
  for (const cdp::SessionId& session : running_) runtime_.Start({session}, runtime_.Announcement());
}

absl::StatusOr<std::vector<std::pair<World, Json>>> ServiceWorkers::Probe() {
  std::erase_if(unanswered_, [](const auto& entry) { return entry.second.result->has_value(); });
  std::vector<std::pair<World, Json>> probes;
  for (const cdp::SessionId& session : std::vector(running_)) {
    if (unanswered_.contains(session)) continue;
    const auto asked = runtime_.Start({session}, "__retake.idle().then(() => __retake.probe(false))");
    const auto is_over = [&] { return asked.result->has_value() || std::ranges::count(running_, session) == 0; };
    ASSIGN_OR_RETURN(const bool came,
                     context_.cdp.WaitUntil(is_over, absl::Now() + kBusyWorkerWait, "a service worker"));
    if (!came) {
      unanswered_[session] = asked;
      context_.journal.NoteNotHeld("a worker that stays busy");
    }
    if (!asked.result->has_value()) continue;
    if (const absl::StatusOr<Json> probe = runtime_.Finish(asked); probe.ok())
      probes.emplace_back(World{session}, *probe);
  }
  return probes;
}

}  // namespace retake
