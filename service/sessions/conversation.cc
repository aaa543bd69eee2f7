#include "service/sessions/conversation.h"

#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "harness/actions/browser_action.h"
#include "harness/actions/validate.h"
#include "service/sessions/picture.h"

namespace retake {
namespace {

constexpr size_t kMaxRequestIdSize = 256;

bool IsAnotherTool(const v1::ToolCall& call) { return !call.name().empty() && call.name() != kBrowserTool; }

}  // namespace

absl::Status Conversation::Join(const std::string& session_id) {
  if (session_id.empty()) return absl::OkStatus();
  absl::StatusOr<std::shared_ptr<HostedSession>> session = registry_.Find(session_id);
  if (session.ok()) {
    session_ = *session;
  } else {
    registry_.metrics().CountRefusal(session.status().code());
  }
  return session.status();
}

absl::StatusOr<v1::Step> Conversation::Act(const v1::ActRequest& request, bool reopen) {
  absl::StatusOr<v1::Step> step = Dispatch(request, reopen);
  if (step.ok()) {
    PreparePicture(request.picture(), *step);
  } else if (!absl::IsCancelled(step.status())) {
    registry_.metrics().CountRefusal(step.status().code());
  }
  return step;
}

absl::StatusOr<v1::Step> Conversation::Dispatch(const v1::ActRequest& request, bool reopen) {
  RETURN_IF_ERROR(ValidatePictureOptions(request.picture()));
  if (request.request_id().size() > kMaxRequestIdSize) {
    return absl::InvalidArgumentError(absl::StrCat("a request_id has at most ", kMaxRequestIdSize, " bytes"));
  }
  ASSIGN_OR_RETURN(const v1::Action action, request.has_tool_call() ? ActionOf(request.tool_call()) : request.action());

  if (session_) {
    absl::StatusOr<v1::Step> step = session_->Act(action, request.request_id(), gone_);
    const bool closed = absl::IsFailedPrecondition(step.status()) && session_->ended_at();
    if (!(closed && reopen && action.has_launch())) return step;
  }
  if (action.has_close()) return v1::Step();
  RETURN_IF_ERROR(ValidateAction(action, viewport()));
  if (!action.has_launch()) return absl::FailedPreconditionError("no browser is open: launch comes first");

  ASSIGN_OR_RETURN(session_, registry_.Open(request.request_id()));
  absl::StatusOr<v1::Step> step = session_->Act(action, request.request_id(), gone_);
  if (session_->never_launched()) session_.reset();
  return step;
}

absl::StatusOr<v1::Action> Conversation::ActionOf(const v1::ToolCall& call) const {
  v1::Action action;
  if (IsAnotherTool(call)) {
    action.mutable_close()->set_reason(absl::StrCat("the tool ", Shorten(call.name(), 100), " was used, and only ",
                                                    kBrowserTool, " may be while a browser is open"));
    return action;
  }
  ASSIGN_OR_RETURN(action, ParseBrowserAction(call.input(), viewport()));
  if (action.has_launch() && call.has_settings()) {
    v1::Settings settings = call.settings();
    settings.MergeFrom(action.launch().settings());
    *action.mutable_launch()->mutable_settings() = std::move(settings);
  }
  return action;
}

void Conversation::End(absl::string_view reason) {
  if (!session_) return;
  session_->End(reason);
  session_->AwaitEnd();
}

v1::Size Conversation::viewport() const {
  v1::Size size = session_ ? session_->viewport() : v1::Size();
  if (size.width() == 0) {
    size.set_width(kDefaultViewportWidth);
    size.set_height(kDefaultViewportHeight);
  }
  return size;
}

}  // namespace retake
