#include "harness/actions/actions.h"

#include <cmath>

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include "base/protobuf.h"
#include "harness/actions/navigation.h"
#include "harness/actions/pointing.h"
#include "harness/actions/typing.h"
#include "recorder/describe.h"

namespace retake {
namespace {

constexpr int64_t kDefaultWaitForMs = 10'000;
constexpr int64_t kWaitForPeriodMs = 6 * kTickMs;

absl::Status Scroll(Driver& driver, uint32_t distance, int direction) {
  const double by =
      direction * (distance > 0 ? distance : std::round(driver.context.settings.viewport().height() * 5.0 / 6));
  const absl::StatusOr<Dom::Subject> scroller = driver.dom.PickScroller(by, driver.mouse.position());
  if (scroller.ok()) return driver.dom.Call(*scroller, "scrollBy", {by}).status();
  return absl::IsNotFound(scroller.status()) ? absl::OkStatus() : scroller.status();
}

absl::Status ScrollTo(Driver& driver, const v1::ScrollTo& scroll) {
  ASSIGN_OR_RETURN(const Dom::Subject subject,
                   scroll.has_target() ? driver.dom.Pick(scroll.target()) : driver.dom.PickPage());
  return driver.dom.Call(subject, "scrollTo", {scroll.position().x(), scroll.position().y()}).status();
}

absl::Status WaitFor(Driver& driver, const v1::WaitFor& wait, v1::Step& step) {
  const int64_t limit = wait.limit_ms() > 0 ? wait.limit_ms() : kDefaultWaitForMs;
  for (const int64_t end = driver.context.tick() + limit;;) {
    const absl::StatusOr<Dom::Subject> found = driver.dom.Pick(wait.target());
    if (!found.ok() && !absl::IsNotFound(found.status())) return found.status();
    if (found.ok() != wait.hidden()) return found.ok() ? NoteElement(driver, *found, step) : absl::OkStatus();
    const int64_t left = end - driver.context.tick();
    if (left <= 0) {
      return absl::NotFoundError(
          absl::StrCat(wait.hidden() ? Describe(wait.target()) + " is still visible" : found.status().message(),
                       " after ", limit, " ms"));
    }
    RETURN_IF_ERROR(driver.settler.WaitForServers(std::min(left, kWaitForPeriodMs)));
  }
}

absl::Status Upload(Driver& driver, const v1::Upload& upload, v1::Step& step) {
  const int64_t now = absl::ToUnixMillis(FromTimestamp(driver.context.settings.start_time()));
  JsonArray files;
  for (const v1::UploadFile& file : upload.files()) {
    files.push_back(
        JsonObject{{"name", file.name()},
                   {"type", file.mime_type().empty() ? std::string(MediaTypeOf(file.name())) : file.mime_type()},
                   {"data", absl::Base64Escape(file.data())},
                   {"lastModified", now}});
  }
  const JsonArray arguments({boost::json::value(std::move(files))});
  if (upload.has_target()) {
    // A file input is often hidden behind a button of the page's own.
    ASSIGN_OR_RETURN(const Dom::Subject subject, driver.dom.Pick(upload.target(), /*may_be_hidden=*/true));
    RETURN_IF_ERROR(NoteElement(driver, subject, step));
    ASSIGN_OR_RETURN(const Json is_input, driver.dom.Call(subject, "setFiles", arguments));
    driver.dialogs.TakeChooser();
    if (is_input.boolean()) return absl::OkStatus();
    v1::Click click;
    *click.mutable_target() = upload.target();
    RETURN_IF_ERROR(Click(driver, click, step));
    RETURN_IF_ERROR(driver.settler.Wait(2 * kTickMs));
  }
  const std::optional<Dialogs::Chooser> chooser = driver.dialogs.TakeChooser();
  if (!chooser) {
    return absl::FailedPreconditionError(upload.has_target()
                                             ? "the target is not a file input, and opened no file chooser"
                                             : "no file chooser is open; name the file input as the target");
  }
  ASSIGN_OR_RETURN(const Dom::Subject input, driver.dom.PickNode(chooser->frame_id, chooser->backend_node));
  return driver.dom.Call(input, "setFiles", arguments).status();
}

}  // namespace

absl::Status Perform(const v1::Action& action, Driver& driver, v1::Step& step) {
  switch (action.kind_case()) {
    case v1::Action::kLaunch:
      return Navigate(driver, action.launch().url());
    case v1::Action::kNavigate:
      return Navigate(driver, action.navigate().url());
    case v1::Action::kBack:
      return Traverse(driver, -1);
    case v1::Action::kForward:
      return Traverse(driver, 1);
    case v1::Action::kReload:
      return Reload(driver);
    case v1::Action::kClick:
      return Click(driver, action.click(), step);
    case v1::Action::kHover:
      return PointAt(driver, action.hover().target(), step);
    case v1::Action::kDrag:
      return Drag(driver, action.drag(), step);
    case v1::Action::kMouseDown:
      RETURN_IF_ERROR(PointAt(driver, action.mouse_down().target(), step));
      return driver.mouse.Down(action.mouse_down().button());
    case v1::Action::kMouseUp:
      RETURN_IF_ERROR(PointAt(driver, action.mouse_up().target(), step));
      return driver.mouse.Up(action.mouse_up().button());
    case v1::Action::kWheel:
      RETURN_IF_ERROR(PointAt(driver, action.wheel().target(), step));
      if (driver.IsRenderBlocked()) return absl::FailedPreconditionError("the page is still blank, and cannot scroll");
      return driver.mouse.Wheel(action.wheel().delta_x(), action.wheel().delta_y());
    case v1::Action::kType:
      return Type(driver, action.type(), step);
    case v1::Action::kPress:
      return Press(driver, action.press(), step);
    case v1::Action::kFill:
      return Fill(driver, action.fill(), step);
    case v1::Action::kUpload:
      return Upload(driver, action.upload(), step);
    case v1::Action::kScrollDown:
      return Scroll(driver, action.scroll_down().distance(), 1);
    case v1::Action::kScrollUp:
      return Scroll(driver, action.scroll_up().distance(), -1);
    case v1::Action::kScrollTo:
      return ScrollTo(driver, action.scroll_to());
    case v1::Action::kWait:
      return driver.settler.Wait(action.wait().duration_ms());
    case v1::Action::kWaitFor:
      return WaitFor(driver, action.wait_for(), step);
    case v1::Action::kResize:
      *driver.context.settings.mutable_viewport() = action.resize().viewport();
      return driver.emulation.Resize();
    case v1::Action::kScreenshot:
      return action.screenshot().has_target() ? Reveal(driver, action.screenshot().target()).status()
                                              : absl::OkStatus();
    case v1::Action::kClose:
    case v1::Action::KIND_NOT_SET:
      break;
  }
  return absl::InternalError("the action is not one for a page");
}

}  // namespace retake
