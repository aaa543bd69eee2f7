#include <algorithm>

#include <absl/strings/str_cat.h>

#include "harness/actions/aiming.h"
#include "harness/actions/perform.h"
#include "recorder/describe.h"

namespace retake {
namespace {

constexpr int64_t kDefaultWaitForMs = 10'000;
constexpr int64_t kWaitForPeriodMs = 6 * kTickMs;

}  // namespace

absl::Status Perform(Driver& driver, const v1::Wait& wait, v1::Step&) {
  return driver.settler.Wait(wait.duration_ms());
}

absl::Status Perform(Driver& driver, const v1::WaitFor& wait, v1::Step& step) {
  const int64_t limit = wait.limit_ms() > 0 ? wait.limit_ms() : kDefaultWaitForMs;
  for (const int64_t end = driver.context.page_time() + limit;;) {
    const absl::StatusOr<Dom::Subject> found = driver.dom.Pick(wait.target());
    const bool is_absent = absl::IsNotFound(found.status());
    // Several matches may yet become one, or none.
    if (!found.ok() && !is_absent && !absl::IsFailedPrecondition(found.status())) return found.status();
    if (wait.hidden() ? is_absent : found.ok())
      return found.ok() ? NoteElement(driver, *found, step) : absl::OkStatus();
    const int64_t left = end - driver.context.page_time();
    if (left <= 0) {
      if (!wait.hidden() && !is_absent) return found.status();
      return absl::NotFoundError(
          absl::StrCat(wait.hidden() ? Describe(wait.target()) + " is still visible" : found.status().message(),
                       " after ", limit, " ms"));
    }
    RETURN_IF_ERROR(driver.settler.WaitForServers(std::min(left, kWaitForPeriodMs)));
  }
}

}  // namespace retake
