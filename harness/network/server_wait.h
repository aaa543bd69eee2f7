#pragma once

// What every wait for a server within a step shares.

#include "harness/page/clock.h"

namespace retake {

// When a step stops waiting for servers. It needs some time after that to settle and to take its picture.
inline absl::Time EndOfServerWaits(const PageContext& context) { return context.cdp.deadline() - absl::Seconds(4); }

// Waits a moment for `done`, and then runs the page's tasks, on which `done` may depend.
inline absl::Status PollAndFlush(PageContext& context, Clock& clock, absl::FunctionRef<bool()> done,
                                 absl::string_view what) {
  RETURN_IF_ERROR(context.cdp.WaitUntil(done, absl::Now() + absl::Milliseconds(5), what).status());
  return clock.Flush(/*with_motion=*/false).status();
}

}  // namespace retake
