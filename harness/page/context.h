#pragma once

#include <cstdint>

#include "harness/cdp/connection.h"
#include "harness/page/expectations.h"
#include "harness/page/journal.h"
#include "harness/page/step_timer.h"

namespace retake {

// The page time between two frames, in milliseconds.
inline constexpr int64_t kTickMs = 16;

// What the trackers of one launch share.
struct PageContext {
  bool is_virtual() const { return settings.clock() == v1::CLOCK_VIRTUAL; }

  // The page's clock, in milliseconds since the launch.
  int64_t page_time() const {
    return is_virtual() ? virtual_page_time : absl::ToInt64Milliseconds(absl::Now() - launched);
  }

  cdp::Connection& cdp;
  StepTimer& timer;
  Journal journal;
  // The launch's, with the defaults filled in and the viewport kept current.
  v1::Settings settings;
  // These two hold for the running step.
  v1::Settling settling;
  v1::DialogPolicy dialogs;
  Expectations expected{journal};
  absl::Time launched = absl::Now();
  int64_t virtual_page_time = 0;
  // The tick of the running step's latest input, or else of its start.
  int64_t acted_at = 0;
  // A tick's frame is laid out but not displayed, unless something in the launch, or in the running step, needs that.
  bool launch_needs_display = false;
  bool step_needs_display = false;
  // How far the page's date has been put ahead of its time.
  int64_t date_shift_ms = 0;
};

}  // namespace retake
