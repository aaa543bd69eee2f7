#include <algorithm>

#include <absl/strings/str_cat.h>

#include "harness/actions/perform.h"
#include "harness/page/storybook.h"

namespace retake {
namespace {

constexpr int64_t kDefaultStoryLimitMs = 60'000;
constexpr int64_t kStoryLookMs = 6 * kTickMs;
// Storybook opens its channel as its first script runs, for which the clock waits.
constexpr int64_t kStorybookStartMs = 10'000;

}  // namespace

absl::Status Perform(Driver& driver, const v1::AwaitStory& story, v1::Step&) {
  const int64_t limit = story.limit_ms() > 0 ? story.limit_ms() : kDefaultStoryLimitMs;
  for (const int64_t start = driver.context.page_time();;) {
    ASSIGN_OR_RETURN(const StoryState state, ReadStoryState(driver.tabs, driver.runtime));
    if (!state.failure.empty()) return absl::FailedPreconditionError(state.failure);
    if (state.done) return absl::OkStatus();
    const int64_t spent = driver.context.page_time() - start;
    if (state.phase.empty() && spent >= std::min(limit, kStorybookStartMs) && !driver.LacksStyleOrScript())
      return absl::FailedPreconditionError("the page is not a Storybook's iframe.html, or its scripts did not run");
    if (spent >= limit) {
      return absl::FailedPreconditionError(
          absl::StrCat("the story is still ", state.phase.empty() ? "loading" : state.phase, " after ", limit, " ms"));
    }
    RETURN_IF_ERROR(driver.settler.WaitForServers(std::min(limit - spent, kStoryLookMs)));
  }
}

}  // namespace retake
