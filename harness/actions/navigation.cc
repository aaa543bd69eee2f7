#include <absl/strings/str_cat.h>

#include "base/text.h"
#include "harness/actions/perform.h"
#include "harness/actions/unused_mocks.h"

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

// Goes `distance` entries forward in the history, or back.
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

}  // namespace

absl::Status Perform(Driver& driver, const v1::Launch& launch, v1::Step&) {
  return Load(driver, "Page.navigate", {{"url", launch.url()}}, launch.url());
}

absl::Status Perform(Driver& driver, const v1::Navigate& navigate, v1::Step&) {
  return Load(driver, "Page.navigate", {{"url", navigate.url()}}, navigate.url());
}

absl::Status Perform(Driver& driver, const v1::Back&, v1::Step&) { return Traverse(driver, -1); }

absl::Status Perform(Driver& driver, const v1::Forward&, v1::Step&) { return Traverse(driver, 1); }

absl::Status Perform(Driver& driver, const v1::Reload&, v1::Step&) {
  return Load(driver, "Page.reload", {}, std::string(driver.tabs.current()->url));
}

absl::Status Perform(Driver& driver, const v1::ChooseTab& choice, v1::Step&) {
  const std::vector<std::shared_ptr<Tab>> tabs = driver.tabs.all();
  if (choice.number() > tabs.size()) {
    return absl::FailedPreconditionError(
        absl::StrCat("there is no tab ", choice.number(), ": the browser has ", CountOf(tabs.size(), "tab")));
  }
  const std::shared_ptr<Tab> tab = choice.has_number() ? tabs[choice.number() - 1] : driver.tabs.current();
  if (choice.close() && tabs.size() == 1)
    return absl::FailedPreconditionError("the last tab cannot be closed; close ends the browser");
  choice.close() ? driver.tabs.Close(*tab) : driver.tabs.MakeCurrent(tab);
  return driver.clock->Flush(/*with_motion=*/false).status();
}

absl::Status Perform(Driver& driver, const v1::Close&, v1::Step& step) {
  NoteUnusedMocks(driver, driver.context.journal);
  driver.context.journal.MoveInto(step);
  return absl::OkStatus();
}

}  // namespace retake
