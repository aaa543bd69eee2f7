#include "service/visible/browser_routes.h"

#include <absl/strings/match.h>

#include "base/json.h"
#include "base/protobuf.h"
#include "harness/actions/browser_action.h"
#include "harness/actions/validate.h"
#include "harness/chromium/visible.h"

namespace retake {
namespace {

absl::StatusOr<http::Response> Reply(const absl::StatusOr<v1::ActResponse>& response) {
  RETURN_IF_ERROR(response.status());
  return http::JsonResponse(ToJson(*response));
}

}  // namespace

void BrowserRoutes::AddTo(http::Server& server) {
  const auto add = [&](const char* method, const std::string& name, auto handler) {
    server.Route(method, "/api/browser/" + name, std::bind_front(handler, this), http::Access::kTokenOnly);
  };
  add("GET", "status", &BrowserRoutes::Status);
  add("POST", "open", &BrowserRoutes::Open);
  add("POST", "action", &BrowserRoutes::Act);
  add("GET", "screenshot", &BrowserRoutes::Screenshot);
  add("POST", "screenshot", &BrowserRoutes::Screenshot);
  add("POST", "close", &BrowserRoutes::Close);
}

absl::StatusOr<http::Response> BrowserRoutes::Status(const http::Request& /*request*/) {
  const std::lock_guard lock(mutex_);
  JsonObject status{{"open", IsOpen()}};
  if (status["open"].as_bool()) {
    status.insert({{"session_id", session_->id()},
                   {"steps", last_.index()},
                   {"url", last_.url()},
                   {"title", last_.title()},
                   {"headless", !browser_.window},
                   {"executable", browser_.executable},
                   {"profile", browser_.profile.string()}});
  }
  return http::JsonResponse(SerializeJson(status) + "\n");
}

absl::StatusOr<http::Response> BrowserRoutes::Open(const http::Request& request) {
  v1::Action action;
  RETURN_IF_ERROR(WithContext(FromJson(request.body, *action.mutable_launch()),
                              R"(the body must be JSON such as {"url": "https://example.com"})"));
  // A browser that is open keeps its window, unless new settings need a new one.
  if (const std::lock_guard lock(mutex_); IsOpen() && !action.launch().has_settings()) {
    const std::string url = action.launch().url();
    action.mutable_navigate()->set_url(url);
  }
  return Reply(Run(action));
}

absl::StatusOr<http::Response> BrowserRoutes::Act(const http::Request& request) {
  v1::Action action;
  const absl::Status read = FromJson(request.body, action);
  if (read.ok() && action.kind_case() != v1::Action::KIND_NOT_SET) return Reply(Run(action));

  std::unique_lock lock(mutex_);
  v1::Size viewport = last_.viewport();
  lock.unlock();
  if (viewport.width() == 0) {
    viewport.set_width(kDefaultViewportWidth);
    viewport.set_height(kDefaultViewportHeight);
  }
  const absl::StatusOr<v1::Action> call = ParseBrowserAction(request.body, viewport);
  if (call.ok()) return Reply(Run(*call));
  return read.ok() || absl::StrContains(request.body, "action") ? call.status() : read;
}

absl::StatusOr<http::Response> BrowserRoutes::Screenshot(const http::Request& request) {
  v1::Action action;
  action.mutable_screenshot();
  ASSIGN_OR_RETURN(const v1::ActResponse response, Run(action));
  if (http::ValueOf(request.headers, "accept") != "image/png") return Reply(response);
  if (!response.step().has_screenshot()) return absl::UnavailableError(response.step().error().message());
  return http::Response{"image/png", response.step().screenshot().data()};
}

absl::StatusOr<http::Response> BrowserRoutes::Close(const http::Request& /*request*/) {
  v1::Action action;
  action.mutable_close();
  return Reply(Run(action));
}

absl::StatusOr<v1::ActResponse> BrowserRoutes::Run(const v1::Action& action) {
  ASSIGN_OR_RETURN(const std::shared_ptr<HostedSession> session, SessionFor(action));
  v1::ActResponse response;
  if (session == nullptr) return response;
  response.set_session_id(session->id());
  ASSIGN_OR_RETURN(*response.mutable_step(), session->Act(action, /*request_id=*/"", [] { return false; }));

  const std::lock_guard lock(mutex_);
  if (session == session_ && response.step().index() > last_.index()) {
    last_ = response.step();
    last_.clear_screenshot();
  }
  return response;
}

// Null for a close when there has been no session.
absl::StatusOr<std::shared_ptr<HostedSession>> BrowserRoutes::SessionFor(const v1::Action& action) {
  const std::lock_guard lock(mutex_);
  if (action.has_launch()) {
    RETURN_IF_ERROR(ValidateAction(action, {}));
    RETURN_IF_ERROR(StartSession());
  } else if (!action.has_close() && !IsOpen()) {
    return absl::FailedPreconditionError("no browser is open: POST /api/browser/open first");
  }
  return session_;
}

bool BrowserRoutes::IsOpen() const {
  if (session_ == nullptr || session_->ended_at() || last_.error().session_closed()) return false;
  // A person may close the window between two steps.
  return last_.index() == 0 || !browser_.window || ChromeHolds(browser_.profile);
}

// The profile serves one browser at a time, so the last one goes first.
absl::Status BrowserRoutes::StartSession() {
  if (session_ != nullptr) {
    session_->End(IsOpen() ? "the browser was launched afresh" : "its browser was closed");
    session_->AwaitEnd();
  }
  ASSIGN_OR_RETURN(Registry::Reservation reservation, registry_.Reserve());
  SessionOptions& options = reservation.options;
  // The service's own browser, and its fonts, are for headless sessions.
  ASSIGN_OR_RETURN(browser_,
                   VisibleBrowser({.no_sandbox = options.browser.no_sandbox, .flags = options.browser.flags}));
  options.browser = browser_;
  options.pool = nullptr;
  options.clock = v1::CLOCK_REAL;
  auto session = std::make_unique<Session>(options);
  session_ = registry_.Adopt(std::move(reservation), std::move(session), /*viewport=*/{});
  last_.Clear();
  return absl::OkStatus();
}

}  // namespace retake
