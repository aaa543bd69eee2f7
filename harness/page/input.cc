#include "harness/page/input.h"

namespace retake {

Input::Input(PageContext& context, Tabs& tabs, Clock& clock) : context_(context), tabs_(tabs), clock_(clock) {
  tabs.OnAttach([this](const Target& target) {
    if (target.kind == Target::kTab) Admit(*target.tab, false);
  });
}

absl::Status Input::Send(const char* method, JsonObject event) {
  ASSIGN_OR_RETURN(const cdp::Connection::Pending sent, Start(method, std::move(event)));
  // The browser answers when the page's handlers have run.
  const auto handling = context_.timer.During(StepTimer::kPage);
  return cdp::UnlessGone(context_.cdp.Await(sent).status());
}

absl::StatusOr<cdp::Connection::Pending> Input::Start(const char* method, JsonObject event) {
  if (event.contains("deltaY") || event.contains("touchPoints")) RETURN_IF_ERROR(clock_.Display());
  if (admitted_) {
    if (!std::exchange(ready_, false)) RETURN_IF_ERROR(CatchUp());
  } else {
    admitted_ = tabs_.current();
    Admit(*admitted_, true);
  }
  context_.acted_at = context_.page_time();
  return context_.cdp.Send(tabs_.current()->session, method, std::move(event));
}

absl::Status Input::CatchUp() {
  const auto handling = context_.timer.During(StepTimer::kPage);
  return context_.is_virtual() ? clock_.Flush(/*with_motion=*/false).status() : absl::OkStatus();
}

absl::Status Input::Prepare() {
  if (!admitted_ || std::exchange(ready_, true)) return absl::OkStatus();
  return CatchUp();
}

void Input::EndAction() {
  ready_ = false;
  if (const std::shared_ptr<Tab> tab = std::exchange(admitted_, nullptr)) Admit(*tab, false);
}

void Input::Admit(const Tab& tab, bool admit) {
  if (context_.is_virtual()) context_.cdp.Post(tab.session, "Input.setIgnoreInputEvents", {{"ignore", !admit}});
}

}  // namespace retake
