#include "harness/driver/driver.h"

#include <algorithm>

#include "recorder/action_fields.h"

namespace retake {
namespace {

bool IsOverdue(const Request& request) { return request.state == Request::kParked || request.state == Request::kHeld; }

}  // namespace

Driver::Driver(std::unique_ptr<Browser> opened, const v1::Settings& settings, Sources& sources,
               Secrets& session_secrets, StepTimer& timer)
    : browser(std::move(opened)),
      secrets(session_secrets),
      context{browser->connection(), timer, Journal(secrets), settings},
      tabs(context),
      frames(context, tabs),
      runtime(context, tabs, {sources.confined(), browser->proxy() ? std::nullopt : sources.SocketHosts()}),
      console(context, tabs),
      clock(context.is_virtual() ? MakeVirtualClock(context, tabs, runtime, console)
                                 : MakeRealClock(context, tabs, runtime)),
      lines(context, browser->proxy(), kProxyNewsEvent),
      requests(context, tabs, runtime, sources, lines, browser->is_private()),
      streams(context, tabs, runtime, *clock, sources, lines, requests),
      gate(context, requests, streams, *clock),
      emulation(context, tabs, browser->user_agent()),
      storage(context, tabs),
      dialogs(context, tabs, runtime),
      downloads(context, tabs, *clock, secrets, browser->folder()),
      dom(context, tabs, runtime),
      outliner(context, tabs, runtime, dom),
      input(context, tabs, *clock),
      keyboard(input),
      mouse(context, tabs, *clock, dom, input, keyboard),
      finger(context, tabs, *clock, input, keyboard, mouse),
      brief_texts(context, tabs, runtime, dom),
      settler(context, tabs, runtime, *clock, gate, streams, brief_texts) {
  // While a tab waits for its document, the browser holds back all that is sent to the page.
  context.cdp.ExcuseSilenceWhile([this] { return requests.AwaitsTabsDocument(); });
}

absl::Status Driver::Open(bool replaying) {
  ASSIGN_OR_RETURN(std::string browser_context, browser->has_lasting_profile() ? std::string() : browser->OpenTab());
  RETURN_IF_ERROR(storage.LoadDatabases(browser_context));
  RETURN_IF_ERROR(tabs.Adopt(std::move(browser_context)));
  RETURN_IF_ERROR(browser->FitWindow(tabs.current()->id, context.settings.viewport()));
  RETURN_IF_ERROR(storage.LoadCookies(/*as_of_start=*/replaying));
  // A navigation would hand the commands still under way to its new process, which some of them crash.
  RETURN_IF_ERROR(context.cdp.Call(tabs.current()->session, "Page.getFrameTree").status());
  RETURN_IF_ERROR(clock->Flush(/*with_motion=*/false).status());
  return emulation.refusal();
}

void Driver::BeginStep(const v1::Action& action) {
  const v1::Settings& settings = context.settings;
  context.settling = settings.settling();
  context.settling.MergeFrom(action.settling());
  context.dialogs = action.has_dialogs() ? action.dialogs() : settings.dialogs();
  context.acted_at = context.page_time();

  // What the action was asked to wait for comes on top.
  const int64_t timeout_ms = action.timeout_ms() > 0 ? action.timeout_ms() : settings.step_timeout_ms();
  context.cdp.Limit(absl::Milliseconds(timeout_ms + WaitOf(action)),
                    absl::Milliseconds(settings.unresponsive_timeout_ms()));
}

bool Driver::IsRenderBlocked() const {
  return !clock->drew() && std::ranges::any_of(requests.open(), [](const auto& entry) {
    return IsOverdue(*entry.second) && (entry.second->type == "Stylesheet" || entry.second->type == "Script");
  });
}

bool Driver::LacksStyleOrScript() const {
  return IsRenderBlocked() || std::ranges::any_of(requests.open(), [](const auto& entry) {
           return IsOverdue(*entry.second) && entry.second->essential;
         });
}

void Driver::EndStep() {
  BeginStep({});
  context.cdp.Limit(absl::InfiniteDuration(), absl::Milliseconds(context.settings.unresponsive_timeout_ms()));
}

}  // namespace retake
