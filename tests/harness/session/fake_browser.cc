#include "tests/harness/session/fake_browser.h"

#include <absl/strings/escaping.h>

#include "harness/page/blank_picture.h"
#include "harness/page/tabs.h"

namespace retake {

JsonObject AnswerAsBrowser(const Json& call, JsonArray& events) {
  const absl::string_view method = call["method"].view();
  const Json params = call["params"];
  const auto emit = [&](const char* name, const char* session, JsonObject event) {
    events.push_back(JsonObject{{"method", name}, {"sessionId", session}, {"params", std::move(event)}});
  };

  if (method == "Target.createBrowserContext") return {{"browserContextId", "context"}};
  if (method == "Target.createTarget") return {{"targetId", "tab"}};
  if (method == "Target.attachToTarget") return {{"sessionId", "visit"}};
  if (method == "Runtime.evaluate") return {{"result", JsonObject{{"value", true}}}};
  if (params["screenshot"].exists()) return {{"screenshotData", absl::Base64Escape(BlankPicture(8, 8))}};
  if (params["budget"].exists()) emit("Emulation.virtualTimeBudgetExpired", "page", {});
  if (method == "Target.setAutoAttach" && !call["sessionId"].exists()) {
    const JsonObject tab{{"type", "page"}, {"targetId", "tab"}, {"browserContextId", "context"}};
    emit("Target.attachedToTarget", "", {{"sessionId", "page"}, {"targetInfo", tab}});
  }
  if (method == "Page.navigate") {
    emit("Page.frameNavigated", "page", {{"frame", JsonObject{{"id", "tab"}, {"url", params["url"].text()}}}});
    for (const int id : {1, 2}) {
      const JsonObject frame{{"frameId", "tab"}, {"isDefault", id == 1}};
      emit("Runtime.executionContextCreated", "page",
           {{"context", JsonObject{{"id", id}, {"name", kIsolatedWorld}, {"auxData", frame}}}});
    }
  }
  return {};
}

absl::StatusOr<std::unique_ptr<Browser>> OpenFakeBrowser(FakePeer& peer, const CancelCheck& cancelled) {
  auto inbox = std::make_shared<cdp::Inbox>();
  return Browser::Connect(inbox, FakeTransport(peer, *inbox), v1::CLOCK_VIRTUAL, cancelled);
}

}  // namespace retake
