#include <absl/strings/escaping.h>

#include "base/protobuf.h"
#include "harness/actions/aiming.h"
#include "harness/actions/perform.h"

namespace retake {

absl::Status Perform(Driver& driver, const v1::Upload& upload, v1::Step& step) {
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
    ASSIGN_OR_RETURN(const Dom::Subject subject, AwaitElement(driver, upload.target(), /*may_be_hidden=*/true));
    RETURN_IF_ERROR(NoteElement(driver, subject, step));
    ASSIGN_OR_RETURN(const Json is_input, driver.dom.Call(subject, "setFiles", arguments));
    driver.dialogs.TakeChooser();
    if (is_input.boolean()) return absl::OkStatus();
    v1::Click click;
    *click.mutable_target() = upload.target();
    RETURN_IF_ERROR(Perform(driver, click, step));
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

}  // namespace retake
