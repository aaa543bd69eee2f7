#include "harness/actions/navigation.h"

#include <absl/strings/str_cat.h>

namespace retake {
namespace {

absl::Status Load(Driver& driver, const char* method, JsonObject params, absl::string_view url) {
  const std::shared_ptr<Tab> tab = driver.tabs.current();
  driver.requests.TakeDocumentFailure();
  driver.context.expected.Add(tab->id);
  const absl::StatusOr<Json> started = driver.context.cdp.Call(tab->session, method, std::move(params));
  RETURN_IF_ERROR(driver.context.cdp.failure());
  std::string failure = started.ok() ? (*started)["errorText"].text() : std::string(started.status().message());
  // No document follows a download, a 204, or a page that the user chose not to leave.
  const bool abandoned = failure == "net::ERR_ABORTED";
  if (abandoned || !started.ok()) driver.context.expected.Meet(tab->id);
  RETURN_IF_ERROR(driver.clock->Flush(/*with_motion=*/false).status());

  // The tape's name for a failure is the exact one.
  const std::string taped = driver.requests.TakeDocumentFailure();
  // A status of 400 or above with an empty body is a page like any other, and is logged.
  if (!taped.empty() || abandoned || failure == "net::ERR_HTTP_RESPONSE_CODE_FAILURE") failure = taped;
  if (failure.empty()) return absl::OkStatus();
  return absl::UnavailableError(absl::StrCat(driver.context.journal.Clean(url, 300), " did not load: ", failure));
}

}  // namespace

absl::Status Navigate(Driver& driver, const std::string& url) {
  return Load(driver, "Page.navigate", {{"url", url}}, url);
}

absl::Status Reload(Driver& driver) { return Load(driver, "Page.reload", {}, std::string(driver.tabs.current()->url)); }

absl::Status Traverse(Driver& driver, int distance) {
  const std::shared_ptr<Tab> tab = driver.tabs.current();
  ASSIGN_OR_RETURN(const Json history, driver.context.cdp.Call(tab->session, "Page.getNavigationHistory"));
  const std::vector<Json> entries = history["entries"].items();
  const int64_t index = history["currentIndex"].integer() + distance;
  // The first tab's first entry is the blank page from before the launch.
  const int64_t first = tab->number == 1 && !entries.empty() && entries[0]["url"].view() == "about:blank" ? 1 : 0;
  if (index < first || index >= std::ssize(entries)) {
    return absl::FailedPreconditionError(distance < 0 ? "there is no page to go back to"
                                                      : "there is no page to go forward to");
  }
  return Load(driver, "Page.navigateToHistoryEntry", {{"entryId", entries[index]["id"].integer()}},
              entries[index]["url"].view());
}

}  // namespace retake
